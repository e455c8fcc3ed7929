mod bugs;
mod hunting;
mod inputs;
mod parsing;
mod properties;
mod suites;

use super::Description;

/// The six formats of the manual's table come first.
const DESCRIPTIONS: &[&str] = &[
    "N:1..2e5 K:0..1e9; A[N]:1..1e9",
    "T:1..1e4; T times (N:1..2e5; A[N]:0..1e9); where sum(N) <= 2e5",
    "N:2..2e5; N-1 times u,v:1..N tree",
    "N:2..1e5 M:N-1..2e5; M times u,v:1..N w:1..1e9 simple connected",
    r#"H,W:1..1000; H times s[W]:".#SG" once "SG""#,
    "N,Q:1..2e5; A[N]:-1e9..1e9; Q times 1 l:1..N r:l..N x:-1e9..1e9 | 2 l x | 3 l r",
    "a,b:-1e18..1e18",
    "x:-1e38..1e38 y:0..2^100",
    "N:1..1e5; P[N]:1..N distinct; Q[N]:0..N-1 distinct",
    "N:1..1e5 K:1..1e5; A[K]:1..N increasing",
    "N:0..1e5; A[N]:-5..5 sorted; B[N]:0..1e30 distinct",
    "N:2..1e5; P[N-1]:1..i; C[N]:0..1",
    "N:1..1e5 M:0..2e5; M times u,v:0..N-1 simple",
    "N:1..1e5 M:0..2e5; M times u,v:1..N connected",
    "N:1..1e5 M:0..2e5; M times u,v:1..N dag",
    "N:1..300 M:0..1e5; M times u,v:1..N dag simple connected",
    "N:1..1e3 M:0..1e4; M times u,v:1..N w:0..9 simple directed connected",
    "N:1..1e9 M:0..1e3; M times u,v:1..N simple dag",
    "N:2..1e5; A[N]:1..9; N-1 times u:1..N v:u+1..N tree",
    "N:1..1e5 M:0..1e5; M times u,v:1..N connected; where u != v",
    "N:2..1e4; N times u,v:1..N simple connected; where u < v",
    "L,R:1..1e3 M:1..2e4; M times a:0..L-1 b:0..R-1 distinct",
    "L,R:1..1e3 M:1..2e4; M times a:1..L b:L+1..L+R simple",
    "T:1..1e3; T times (N:2..1e5 M:1..1e5; M times u,v:1..N simple connected); where sum(N) <= 1e5; where sum(M) <= 1e5",
    r#"T:1..1e3; T times (H,W:1..1e5; H times s[W]:"01"); where sum(H*W) <= 1e5"#,
    r#"H,W:1..1e6; where H*W <= 1e6; H times s[W]:".#""#,
    r#"s[1..1e5]:"a-z"; t[1..len(s)]:"a-z""#,
    r#"N:1..1e4; N times s[1..1e4]:"ab" distinct; where sum(len(s)) <= 1e5"#,
    r#"N:1..1e3; N times name[1..8]:"A-Z" score:0..100 increasing"#,
    r#"N:1..26; s[N]:"z-za-y" distinct; t[N]:"01" sorted; u[N+1]:"ab*" once "*""#,
    r#"N:1..1e3; N times c:"LRUD" k:1..1e9; text[0..50]:"a-z ""#,
    r#"Q:1..1e4; Q times "add" x:1..1e9 | "del" x | "size""#,
    "Q:1..1e3; Q times a:1..9 | a b:1..9 | a b c:-9..-1",
    "1..1e3 times a,b:0..9; 0 0",
    "1..50 times (N:1..100; A[N]:1..100); 0",
    "A[0..100]:1..1e9 0; B[1..100]:-9..9",
    "N:1..1e3; N times x,y:-100.00..100.00 distinct; p:0.000..1.000 q:p..1; where p+q <= 1.5",
    "N:1..1e4 S:1..1e9; A[N]:1..1e9; where sum(A) == S",
    "N:1..1e5; A[N]:0..1e9; where sum(A) <= 1e9; k:0..sum(A) m:min(A)..max(A)",
    "N:2..1e4; where N%2 == 0; A[2*N]:-100..100; where A != 0",
    "N:1..1e5; where N%10 == 7; x:1..N y:1..9",
    "N:0..12; A[2^N]:0..2^N-1",
    "N:1..100; N times k:0..N A[k]:1..N distinct",
    "N:1..1e4; N times x:1..N distinct; N times y:-1e9..1e9 z:0..1 sorted",
    "N:2..1e5 Q:1..1e4; s,t:1..N distinct; Q times l,r:1..N; where l < r",
    "N:1..1e4 Q:1..1e4; Q times 1 l:1..N r:l+1..N | 2 l",
    "a,b,c:1..1e9 sorted; where a+b > c",
    "N:1..100 M:1..100; N times A[M]:-1e9..1e9\n# and then\nK:1..min(N,M); where 1 <= K*K <= N+M",
];

fn parsed(text: &str) -> Description {
    Description::parse(text).unwrap_or_else(|mistake| panic!("{mistake}"))
}

fn text(input: &[u8]) -> String {
    String::from_utf8_lossy(input).into_owned()
}

/// Shrinks as `stress` does, and gives the result with the number of inputs that were tried.
fn shrink(
    description: &Description,
    mut best: Vec<u8>,
    mut fails: impl FnMut(&[u8]) -> bool,
) -> (Vec<u8>, usize) {
    let (mut next, mut tried) = (0, 0);
    loop {
        let steps = description.steps(&best);
        let inputs =
            steps.iter().enumerate().skip(next).filter_map(|(at, step)| Some((at, step()?)));
        match inputs.inspect(|_| tried += 1).find(|(_, input)| fails(input)) {
            Some(found) => (next, best) = found,
            None if next > 0 => next = 0,
            None => return (best, tried),
        }
    }
}
