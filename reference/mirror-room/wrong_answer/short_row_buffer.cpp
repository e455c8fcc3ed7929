// Mistake: the buffer for a row has no room for the zero that ends 1,000 digits.
#include <iostream>
#include <string>
#include <utility>
#include <vector>

int main() {
    int rooms;
    std::cin >> rooms;
    for (int k = 1; k <= rooms; k++) {
        int n = 0;
        std::cin >> n;
        std::vector<std::string> room(n);
        for (auto& row : room) {
            char buffer[1000] = "";
            (std::cin >> std::ws).getline(buffer, sizeof buffer);
            row = buffer;
            row.resize(n, '0');
        }
        std::vector<bool> touched(n * n);
        int mirrors = 0;
        for (int r = 0, c = 0, dr = 0, dc = 1; 0 <= r && r < n && 0 <= c && c < n; r += dr, c += dc) {
            if (room[r][c] == '0') continue;
            if (!touched[r * n + c]) mirrors++;
            touched[r * n + c] = true;
            std::swap(dr, dc);
            if (room[r][c] == '1') dr = -dr, dc = -dc;
        }
        std::cout << "Case #" << k << '\n' << mirrors << '\n';
    }
}
