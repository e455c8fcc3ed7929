//! A program's standard input, output and error, from the harness's side.

use std::fs::File;
use std::io::{self, PipeReader, PipeWriter, Read, Seek, Write};
use std::os::fd::{AsFd, BorrowedFd};

use rustix::fs::{OFlags, fcntl_setfl};
use rustix::io::Errno;

use crate::blob::Blob;

/// A run's standard input, output and error.
pub(super) type Streams = (Stdin, OutputPipe, OutputPipe);

pub(super) fn new_streams() -> io::Result<Streams> {
    Ok((Stdin::empty()?, OutputPipe::new()?, OutputPipe::new()?))
}

/// A private copy of an input. It is a file, as on online judges, so that a program may seek in it,
/// map it, or leave it unread; and it has no path that would lead to the answer.
pub(super) struct Stdin(File);

impl Stdin {
    /// Making the file takes longer than filling it, so it can be made ahead.
    pub fn empty() -> io::Result<Self> {
        #[cfg(target_os = "linux")]
        let file = {
            use rustix::fs::{MemfdFlags, memfd_create};
            memfd_create(c"stdin", MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING)?.into()
        };
        #[cfg(not(target_os = "linux"))]
        let file = tempfile::tempfile()?;
        Ok(Self(file))
    }

    pub fn fill(mut self, input: &Blob) -> io::Result<Self> {
        input.write_to(&mut self.0)?;
        self.0.rewind()?;
        #[cfg(target_os = "linux")]
        {
            use rustix::fs::{SealFlags, fcntl_add_seals};
            fcntl_add_seals(&self.0, SealFlags::GROW | SealFlags::SHRINK | SealFlags::SEAL)?;
        }
        Ok(self)
    }

    pub fn of(bytes: Vec<u8>) -> io::Result<Self> {
        Self::empty()?.fill(&bytes.into())
    }
}

impl AsFd for Stdin {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}

/// The start and the end of a stream, such as standard error, however long it was.
#[derive(Clone, Debug, Default)]
pub struct HeadAndTail {
    kept: Vec<u8>,
    cut: bool,
}

impl HeadAndTail {
    const EACH_END: usize = 32 << 10;

    pub fn start(&self) -> &[u8] {
        &self.kept[..if self.cut { Self::EACH_END } else { self.kept.len() }]
    }

    pub fn end(&self) -> &[u8] {
        &self.kept[if self.cut { Self::EACH_END } else { 0 }..]
    }

    /// All of the stream, unless it was longer than 96 KiB.
    pub fn whole(&self) -> Option<&[u8]> {
        (!self.cut).then_some(&self.kept)
    }

    pub fn contains(&self, text: &str) -> bool {
        memchr::memmem::find(&self.kept, text.as_bytes()).is_some()
    }
}

impl Write for HeadAndTail {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.kept.extend_from_slice(bytes);
        if self.kept.len() > 3 * Self::EACH_END {
            self.kept.drain(Self::EACH_END..self.kept.len() - Self::EACH_END);
            self.cut = true;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A pipe from a program. We hold its write end too, so that the program's exit wakes nobody but
/// the launcher.
pub(super) struct OutputPipe {
    reader: PipeReader,
    pub writer: PipeWriter,
    pub total: u64,
}

impl OutputPipe {
    pub fn new() -> io::Result<Self> {
        let (reader, writer) = io::pipe()?;
        fcntl_setfl(&reader, OFlags::NONBLOCK)?;
        Ok(Self { reader, writer, total: 0 })
    }

    /// Moves what is waiting, up to a buffer of it, and says how much that was.
    pub fn pour(&mut self, buffer: &mut [u8], sink: &mut dyn Write) -> io::Result<usize> {
        let length = match self.reader.read(buffer) {
            Err(error) if Errno::from_io_error(&error) == Some(Errno::AGAIN) => 0,
            read => read?,
        };
        self.total += length as u64;
        sink.write_all(&buffer[..length])?;
        Ok(length)
    }

    /// Moves all that is left in the pipe, once nothing writes to it any more.
    pub fn pour_all(&mut self, buffer: &mut [u8], sink: &mut dyn Write) -> io::Result<()> {
        while self.pour(buffer, sink)? > 0 {}
        Ok(())
    }
}

impl AsFd for OutputPipe {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.reader.as_fd()
    }
}

/// Enlarges a pipe, within the user's quota, so that much data takes fewer wake-ups.
pub(super) fn widen(_pipe: impl AsFd) {
    #[cfg(target_os = "linux")]
    let _ = rustix::pipe::fcntl_setpipe_size(_pipe, 1 << 20);
}
