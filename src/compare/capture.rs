//! Collecting a program's output, and keeping only what differs from the answer.

use std::io::{self, Read, Write};
use std::sync::Arc;

use crate::blob::{Blob, Spool};
use crate::digest::Digest;

/// A writer for a program's output, which keeps nothing for as long as the output is the answer.
pub struct Capture<'a> {
    answer: &'a Blob,
    common: u64,
    expected: Vec<u8>,
    rest: Option<Spool>,
}

#[derive(Clone, Debug, Default)]
pub struct Output {
    pub blob: Blob,
    /// So many bytes at the output's start are known to be the answer's.
    pub common: u64,
}

impl<'a> Capture<'a> {
    pub fn new(answer: &'a Blob) -> Self {
        Self { answer, common: 0, expected: Vec::new(), rest: None }
    }

    pub fn finish(self) -> Output {
        let rest = self.rest.map(Spool::finish).unwrap_or_default();
        let blob = Blob::Joined(Arc::new((self.common, self.answer.clone(), rest)));
        Output { blob, common: self.common }
    }
}

impl Write for Capture<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if let Some(rest) = &mut self.rest {
            return rest.write(bytes);
        }
        let length = bytes.len().min((self.answer.len() - self.common) as usize);
        if self.expected.len() < length {
            self.expected.resize(length, 0);
        }
        self.answer.reader(self.common).read_exact(&mut self.expected[..length])?;
        let same = common_prefix(&self.expected[..length], bytes);
        self.common += same as u64;
        if same < bytes.len() {
            self.rest.insert(Spool::default()).write_all(&bytes[same..])?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Output {
    /// The hash is the same for outputs with the same lines. Of a huge one, its length and the part
    /// from its first difference on stand for the whole.
    pub fn hash(&self) -> io::Result<String> {
        const MOST: usize = 1 << 20;
        let skipped = if self.blob.len() as usize > MOST { self.common } else { 0 };
        let start = self.blob.slice(skipped, MOST)?;
        // Reports store the hash, so this text must never change.
        let left_out = format!("({skipped}, {})", self.blob.len() - start.len() as u64);
        let mut digest = Digest::default().part(left_out);
        for line in start.trim_ascii_end().split(|&byte| byte == b'\n') {
            digest.extend(line.trim_ascii_end());
            digest.extend(b"\n");
        }
        Ok(digest.finish()[..16].to_owned())
    }
}

pub fn common_prefix(a: &[u8], b: &[u8]) -> usize {
    let bytewise = |a: &[u8], b: &[u8]| a.iter().zip(b).take_while(|(a, b)| a == b).count();
    // A difference is often near; if it is not, whole blocks compare far faster than bytes.
    let near = bytewise(&a[..a.len().min(32)], b);
    if near < 32 {
        return near;
    }
    let blocks = a.chunks(512).zip(b.chunks(512)).take_while(|(a, b)| a == b);
    let same: usize = blocks.map(|(block, _)| block.len()).sum();
    same + bytewise(&a[same..], &b[same..])
}
