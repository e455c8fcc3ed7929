// Mistake: the table has room for 49 columns, and a house may have 50.
use std::collections::VecDeque;

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let house: Vec<&[u8]> = input.split_whitespace().skip(1).map(str::as_bytes).collect();
    let n = house.len();
    let cells = (0..n).flat_map(|r| (0..n).map(move |c| (r, c)));
    let doors: Vec<(usize, usize)> = cells.filter(|&(r, c)| house[r][c] == b'#').collect();
    let mut settled = [[[false; 2]; 49]; 50];
    let mut queue = VecDeque::from([(doors[0], 0, 0), (doors[0], 1, 0)]);
    while let Some(((r, c), axis, mirrors)) = queue.pop_front() {
        if r >= n || c >= n || house[r][c] == b'*' || settled[r][c][axis] {
            continue;
        }
        settled[r][c][axis] = true;
        if (r, c) == doors[1] {
            return println!("{mirrors}");
        }
        queue.push_front(((r + axis, c + 1 - axis), axis, mirrors));
        queue.push_front(((r.wrapping_sub(axis), c.wrapping_sub(1 - axis)), axis, mirrors));
        if house[r][c] == b'!' {
            queue.push_back(((r, c), 1 - axis, mirrors + 1));
        }
    }
}
