// Mistake: knows the edge by a blank cell, and a larger room before this one has filled those.
#include <iostream>
#include <string>
#include <utility>

char room[1002][1002];
int touched_in[1002][1002];

int main() {
    int rooms;
    std::cin >> rooms;
    for (int k = 1; k <= rooms; k++) {
        int n;
        std::cin >> n;
        std::string row;
        for (int r = 1; r <= n && std::cin >> row; r++) row.copy(&room[r][1], n);
        int mirrors = 0;
        for (int r = 1, c = 1, dr = 0, dc = 1; room[r][c]; r += dr, c += dc) {
            if (room[r][c] == '0') continue;
            if (touched_in[r][c] != k) mirrors++;
            touched_in[r][c] = k;
            std::swap(dr, dc);
            if (room[r][c] == '1') dr = -dr, dc = -dc;
        }
        std::cout << "Case #" << k << '\n' << mirrors << '\n';
    }
}
