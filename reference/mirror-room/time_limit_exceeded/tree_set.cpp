// Mistake: looks up and inserts in a tree set on every step, where an array of flags would do.
#include <iostream>
#include <set>
#include <string>
#include <utility>
#include <vector>

int main() {
    int rooms;
    std::cin >> rooms;
    for (int k = 1; k <= rooms; k++) {
        int n;
        std::cin >> n;
        std::vector<std::string> room(n);
        for (auto& row : room) std::cin >> row;
        std::set<std::pair<int, int>> touched;
        int mirrors = 0;
        for (int r = 0, c = 0, dr = 0, dc = 1; 0 <= r && r < n && 0 <= c && c < n; r += dr, c += dc) {
            if (room[r][c] == '0') continue;
            if (!touched.count({r, c})) mirrors++;
            touched.insert({r, c});
            std::swap(dr, dc);
            if (room[r][c] == '1') dr = -dr, dc = -dc;
        }
        std::cout << "Case #" << k << '\n' << mirrors << '\n';
    }
}
