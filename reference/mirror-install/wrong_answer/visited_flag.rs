// Mistake: a plain queue with a visited flag, so a cheaper ray that comes later is turned away.
use std::collections::VecDeque;

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let house: Vec<&[u8]> = input.split_whitespace().skip(1).map(str::as_bytes).collect();
    let n = house.len();
    let cells = (0..n).flat_map(|r| (0..n).map(move |c| (r, c)));
    let doors: Vec<(usize, usize)> = cells.filter(|&(r, c)| house[r][c] == b'#').collect();
    let mut visited = vec![vec![[false; 2]; n]; n];
    let mut queue = VecDeque::from([(doors[0], 0, 0), (doors[0], 1, 0)]);
    while let Some(((r, c), axis, mirrors)) = queue.pop_front() {
        if r >= n || c >= n || house[r][c] == b'*' || visited[r][c][axis] {
            continue;
        }
        visited[r][c][axis] = true;
        if (r, c) == doors[1] {
            return println!("{mirrors}");
        }
        queue.push_back(((r + axis, c + 1 - axis), axis, mirrors));
        queue.push_back(((r.wrapping_sub(axis), c.wrapping_sub(1 - axis)), axis, mirrors));
        if house[r][c] == b'!' {
            queue.push_back(((r, c), 1 - axis, mirrors + 1));
        }
    }
}
