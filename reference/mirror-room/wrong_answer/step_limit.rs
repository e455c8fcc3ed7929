// Mistake: gives up after N x N steps, though the beam can pass through each cell twice.
fn mirrors_touched(room: &[Vec<u8>]) -> usize {
    let n = room.len();
    let mut touched = vec![false; n * n];
    let (mut r, mut c, mut heading) = (0, 0, (0, 1));
    for _ in 0..n * n {
        if r >= n || c >= n {
            break;
        }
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
