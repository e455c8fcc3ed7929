// Mistake: takes a cell that it has been in for a loop, and stops there.
fn mirrors_touched(room: &[Vec<u8>]) -> usize {
    let n = room.len();
    let mut touched = vec![false; n * n];
    let (mut r, mut c, mut heading) = (0, 0, (0, 1));
    let mut visited = vec![false; n * n];
    while r < n && c < n && !visited[r * n + c] {
        visited[r * n + c] = true;
        touched[r * n + c] = room[r][c] != b'0';
        heading = match room[r][c] {
            b'1' => (-heading.1, -heading.0),
            b'2' => (heading.1, heading.0),
            _ => heading,
        };
        (r, c) = (r.wrapping_add_signed(heading.0), c.wrapping_add_signed(heading.1));
    }
    touched.iter().filter(|&&mark| mark).count()
}

fn main() {
    let mut lines = std::io::stdin().lines().map(|line| line.unwrap().trim().to_owned());
    let rooms: usize = lines.next().unwrap().parse().unwrap();
    for k in 1..=rooms {
        let n = lines.next().unwrap().parse().unwrap();
        let room: Vec<Vec<u8>> = lines.by_ref().take(n).map(String::into_bytes).collect();
        println!("Case #{k}\n{}", mirrors_touched(&room));
    }
}
