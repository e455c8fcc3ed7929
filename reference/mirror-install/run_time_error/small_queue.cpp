// Mistake: the queue has a slot for each cell, but a cell joins it once for each direction.
#include <algorithm>
#include <array>
#include <iostream>
#include <string>
#include <vector>

const int DR[] = {-1, 0, 1, 0}, DC[] = {0, 1, 0, -1};

struct State { int r, c, d, mirrors; };

std::array<State, 50 * 50> queue;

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
    std::vector<int> best(n * n * 4, 1e9);
    int answer = 1e9, pushed = 0;
    auto push = [&](State state) { queue.at(pushed++) = state; };
    for (int d = 0; d < 4; d++) push({doors[0].r, doors[0].c, d, 0});
    for (int popped = 0; popped < pushed; popped++) {
        auto [r, c, d, mirrors] = queue[popped];
        r += DR[d], c += DC[d];
        if (std::min(r, c) < 0 || std::max(r, c) >= n || house[r][c] == '*') continue;
        if (r == doors[1].r && c == doors[1].c) {
            answer = std::min(answer, mirrors);
            continue;
        }
        if (best[(r * n + c) * 4 + d] <= mirrors) continue;
        best[(r * n + c) * 4 + d] = mirrors;
        push({r, c, d, mirrors});
        if (house[r][c] == '!')
            for (int turn : {(d + 1) % 4, (d + 3) % 4}) push({r, c, turn, mirrors + 1});
    }
    std::cout << answer << '\n';
}
