//! An input, an answer or an output: in memory while it is small, and in a file when it is not.

mod text;

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use positioned_io::ReadAt;

use crate::model::Bytes;

pub const MAX_FILE: Bytes = Bytes::mib(4096);
const SMALL: usize = 1 << 20;
const CHUNK: usize = 128 << 10;

#[derive(Clone, Debug)]
pub enum Blob {
    Memory(Arc<Vec<u8>>),
    File(Arc<File>, u64),
    /// The given number of bytes of the first blob, then all of the second.
    Joined(Arc<(u64, Blob, Blob)>),
}

impl<T: Into<Vec<u8>>> From<T> for Blob {
    fn from(bytes: T) -> Self {
        Self::Memory(Arc::new(bytes.into()))
    }
}

impl Default for Blob {
    fn default() -> Self {
        Self::Memory(Arc::default())
    }
}

impl Blob {
    pub fn open(path: &Path) -> Result<Self> {
        let open = || -> Result<Self> {
            let file = File::open(path)?;
            let length = file.metadata()?.len();
            ensure!(length <= MAX_FILE.0, "it is larger than {MAX_FILE}, the limit");
            let blob = Self::File(Arc::new(file), length);
            Ok(if length as usize <= SMALL { blob.bytes()?.into() } else { blob })
        };
        open().with_context(|| format!("cannot read {}", path.display()))
    }

    pub fn len(&self) -> u64 {
        match self {
            Self::Memory(bytes) => bytes.len() as u64,
            Self::File(_, length) => *length,
            Self::Joined(parts) => parts.0 + parts.2.len(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The whole blob in memory. Its size must be known to be modest.
    pub fn bytes(&self) -> io::Result<Cow<'_, [u8]>> {
        self.slice(0, self.len() as usize)
    }

    /// The `most` bytes from `offset` on, or fewer at the blob's end.
    pub fn slice(&self, offset: u64, most: usize) -> io::Result<Cow<'_, [u8]>> {
        let offset = offset.min(self.len());
        let length = most.min((self.len() - offset) as usize);
        if let Self::Memory(bytes) = self {
            return Ok(bytes[offset as usize..][..length].into());
        }
        let mut bytes = vec![0; length];
        self.reader(offset).read_exact(&mut bytes)?;
        Ok(bytes.into())
    }

    pub fn reader(&self, offset: u64) -> BlobReader<'_> {
        BlobReader { blob: self, offset }
    }

    pub fn buffered(&self, offset: u64) -> BufReader<BlobReader<'_>> {
        let left = self.len().saturating_sub(offset) as usize;
        BufReader::with_capacity(left.clamp(1, CHUNK), self.reader(offset))
    }

    /// Gives the blob to `each` in order, a piece at a time.
    pub fn pieces(&self, mut each: impl FnMut(&[u8]) -> io::Result<()>) -> io::Result<()> {
        if let Self::Memory(bytes) = self {
            return each(bytes);
        }
        let mut reader = self.buffered(0);
        while let piece @ [_, ..] = reader.fill_buf()? {
            let length = piece.len();
            each(piece)?;
            reader.consume(length);
        }
        Ok(())
    }

    pub fn write_to(&self, out: &mut dyn Write) -> io::Result<()> {
        self.pieces(|piece| out.write_all(piece))
    }

    /// The same bytes in a file, for a blob that is kept for long.
    pub fn on_disk(&self) -> io::Result<Self> {
        let Self::Memory(bytes) = self else { return Ok(self.clone()) };
        let mut file = temporary_file()?;
        file.write_all(bytes)?;
        Ok(Self::File(Arc::new(file), self.len()))
    }
}

pub struct BlobReader<'a> {
    blob: &'a Blob,
    offset: u64,
}

impl Read for BlobReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let left = |end: u64| buffer.len().min(end.saturating_sub(self.offset) as usize);
        let wanted = left(self.blob.len());
        let length = match self.blob {
            _ if wanted == 0 => 0,
            Blob::Memory(bytes) => (&bytes[self.offset as usize..]).read(buffer)?,
            Blob::File(file, _) => match file.read_at(self.offset, &mut buffer[..wanted])? {
                0 => return Err(io::Error::other("a case's file shrank while it was being read")),
                length => length,
            },
            Blob::Joined(parts) => match left(parts.0) {
                0 => parts.2.reader(self.offset - parts.0).read(buffer)?,
                first => parts.1.reader(self.offset).read(&mut buffer[..first])?,
            },
        };
        self.offset += length as u64;
        Ok(length)
    }
}

/// Makes a [`Blob`] of what is written to it.
#[derive(Default)]
pub struct Spool {
    small: Vec<u8>,
    file: Option<File>,
    length: u64,
}

impl Spool {
    pub fn finish(self) -> Blob {
        self.file.map_or_else(|| self.small.into(), |file| Blob::File(Arc::new(file), self.length))
    }
}

impl Write for Spool {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.file.is_none() && self.small.len() + bytes.len() > SMALL {
            self.file.insert(temporary_file()?).write_all(&std::mem::take(&mut self.small))?;
        }
        match &mut self.file {
            Some(file) => file.write_all(bytes).map_err(name_the_folder)?,
            None => self.small.extend_from_slice(bytes),
        }
        self.length += bytes.len() as u64;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Makes a file with no name, so nothing can read it or leave it behind.
fn temporary_file() -> io::Result<File> {
    tempfile::tempfile().map_err(name_the_folder)
}

fn name_the_folder(error: io::Error) -> io::Error {
    let folder = std::env::temp_dir();
    io::Error::new(
        error.kind(),
        format!("cannot write a temporary file in {}: {error}", folder.display()),
    )
}
