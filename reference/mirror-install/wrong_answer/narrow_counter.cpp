// Mistake: counts the mirrors in one byte.
#include <algorithm>
#include <deque>
#include <iostream>
#include <string>
#include <vector>

const int DR[] = {-1, 0, 1, 0}, DC[] = {0, 1, 0, -1};

struct State { int r, c, d; unsigned char mirrors; };

bool settled[50][50][4];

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
    std::deque<State> queue;
    for (int d = 0; d < 4; d++) queue.push_back({doors[0].r, doors[0].c, d, 0});
    while (!queue.empty()) {
        auto [r, c, d, mirrors] = queue.front();
        queue.pop_front();
        if (std::min(r, c) < 0 || std::max(r, c) >= n || house[r][c] == '*') continue;
        if (settled[r][c][d]) continue;
        settled[r][c][d] = true;
        if (r == doors[1].r && c == doors[1].c) {
            std::cout << int{mirrors} << '\n';
            break;
        }
        queue.push_front({r + DR[d], c + DC[d], d, mirrors});
        if (house[r][c] == '!')
            for (int turn : {(d + 1) % 4, (d + 3) % 4})
                queue.push_back({r + DR[turn], c + DC[turn], turn, (unsigned char)(mirrors + 1)});
    }
}
