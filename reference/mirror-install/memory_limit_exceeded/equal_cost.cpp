// Mistake: queues a place again on an equal cost, once for each of exponentially many best beams.
#include <iostream>
#include <queue>
#include <string>
#include <vector>

const int DR[] = {-1, 0, 1, 0}, DC[] = {0, 1, 0, -1};

// A mirror to shine from, in its own copy of the house.
struct Source { int r, c, mirrors; std::string house; };

int main() {
    int n;
    std::cin >> n;
    std::string house, row;
    while (std::cin >> row) house += row;
    int start = house.find('#'), goal = house.rfind('#');
    std::vector<int> best(n * n, 1e9);
    std::queue<Source> queue;
    for (queue.push({start / n, start % n, 0, house}); !queue.empty(); queue.pop()) {
        const Source& from = queue.front();
        for (int d = 0; d < 4; d++) {
            int r = from.r + DR[d], c = from.c + DC[d];
            for (; 0 <= r && r < n && 0 <= c && c < n; r += DR[d], c += DC[d]) {
                int cell = r * n + c;
                if (house[cell] == '*') break;
                if (cell == goal) {
                    std::cout << from.mirrors << '\n';
                    return 0;
                }
                if (from.house[cell] != '!' || best[cell] < from.mirrors + 1) continue;
                best[cell] = from.mirrors + 1;
                queue.push({r, c, best[cell], from.house});
                queue.back().house[cell] = '/';
            }
        }
    }
}
