// Mistake: 1,000 stands for infinity, and an answer can be larger.
#include <algorithm>
#include <iostream>
#include <queue>
#include <string>
#include <vector>

const int DR[] = {-1, 0, 1, 0}, DC[] = {0, 1, 0, -1};

struct State { int r, c, d, mirrors; };

int main() {
    int n;
    std::cin >> n;
    std::vector<std::string> house(n);
    std::vector<State> doors;
    for (int r = 0; r < n; r++) {
        std::cin >> house[r];
        for (int c = 0; c < n; c++)
            if (house[r][c] == '#') doors.push_back({r, c, 0, 0});
    }
    const int UNREACHED = 1000;
    int answer = UNREACHED;
    std::vector<int> best(n * n * 4, UNREACHED);
    std::queue<State> queue;
    for (int d = 0; d < 4; d++) queue.push({doors[0].r, doors[0].c, d, 0});
    for (; !queue.empty(); queue.pop()) {
        auto [r, c, d, mirrors] = queue.front();
        r += DR[d], c += DC[d];
        if (std::min(r, c) < 0 || std::max(r, c) >= n || house[r][c] == '*') continue;
        if (r == doors[1].r && c == doors[1].c) {
            answer = std::min(answer, mirrors);
            continue;
        }
        if (best[(r * n + c) * 4 + d] <= mirrors) continue;
        best[(r * n + c) * 4 + d] = mirrors;
        queue.push({r, c, d, mirrors});
        if (house[r][c] == '!')
            for (int turn : {(d + 1) % 4, (d + 3) % 4}) queue.push({r, c, turn, mirrors + 1});
    }
    std::cout << answer << '\n';
}
