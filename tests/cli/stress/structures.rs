//! Realistic mistakes on described graphs, strings and queries end on the least input that shows them.

use super::find;
use crate::support::{Folder, needs};

const START: &str = "#include <stdio.h>
long long a[400005], b[400005]; char s[100005];
long long next(void) { long long x; scanf(\"%lld\", &x); return x; }
int main(void) {";

/// `body` is right with `right` in place of its `@`, and wrong with `wrong`.
#[track_caller]
fn shrunk_length(description: &str, body: &str, right: &str, wrong: &str) -> usize {
    let folder = Folder::new();
    for (name, part) in [("right.c", right), ("wrong.c", wrong)] {
        folder.write(name, format!("{START}{}}}", body.replace('@', part)));
    }
    folder.write("input", description);
    let found = find(&folder, "wrong.c --ref right.c --input input --seed 1 --size 8");
    found["input"].as_str().unwrap().len()
}

#[test]
fn a_union_that_links_a_vertex_and_not_its_root() {
    needs!("gcc");
    let components = r#"int n = next(), m = next();
        while (m--) {
            int u = next(), x = u, y = next();
            while (a[x]) x = a[x];
            while (a[y]) y = a[y];
            if (x != y) a[@] = y, n--;
        }
        printf("%d\n", n);"#;
    let length = shrunk_length("N:1..1e3 M:0..2e3; M times u,v:1..N simple", components, "x", "u");
    assert_eq!(length, "3 3\n1 2\n1 3\n2 3\n".len());
}

#[test]
fn a_prefix_function_that_falls_back_to_nothing() {
    needs!("gcc");
    let border = r#"int i = 1; scanf("%s", s);
        for (; s[i]; i++) { int k = a[i - 1]; while (k && s[i] != s[k]) k = @; a[i] = k + (s[i] == s[k]); }
        printf("%lld\n", a[i - 1]);"#;
    assert_eq!(shrunk_length(r#"s[1..1e5]:"a-z""#, border, "a[k - 1]", "0"), "aabaaa\n".len());
}

#[test]
fn an_assignment_that_forgets_the_new_value() {
    needs!("gcc");
    let sums = r#"int n = next(), q = next();
        for (int i = 1; i <= n; i++) a[i] = b[i] = next();
        while (q--) {
            long long kind = next(), l = next(), r = next(), sum = 0;
            if (kind == 1) { b[l] += r - a[l]; @ continue; }
            while (l <= r) sum += b[l++];
            printf("%lld\n", sum);
        }"#;
    let queries = "N,Q:1..2e5; A[N]:-1e9..1e9; Q times 1 i:1..N x:-1e9..1e9 | 2 l:1..N r:l..N";
    let least = "1 3\n0\n1 1 1\n1 1 0\n2 1 1\n";
    assert_eq!(shrunk_length(queries, sums, "a[l] = r;", ""), least.len());
}
