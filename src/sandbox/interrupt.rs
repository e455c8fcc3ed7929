//! SIGINT, SIGTERM and `--deadline`. Every wait in the sandbox also watches for them, and fails with
//! [`Interrupted`], so that the usual unwinding of errors ends the candidates and cleans up.

use std::io::{self, PipeReader};
use std::os::fd::{AsFd, BorrowedFd};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, OnceLock};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, poll};
use signal_hook::consts::{SIGINT, SIGTERM, SIGXFSZ};

pub const EXIT_CODE: u8 = 130;

/// How long the unwinding may take before the process just ends. Launchers clean up without us.
const GRACE: Duration = Duration::from_millis(800);

static RAISED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
/// Never read, so that it stays readable once a signal has come.
static ALARM: OnceLock<PipeReader> = OnceLock::new();
static DEADLINE: OnceLock<Instant> = OnceLock::new();

#[derive(Debug, thiserror::Error)]
pub enum Interrupted {
    #[error("interrupted")]
    BySignal,
    #[error("the deadline has passed; allow more time with --deadline")]
    ByDeadline,
}

pub fn install() -> io::Result<()> {
    let (reader, writer) = io::pipe()?;
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, Arc::clone(&RAISED))?;
        signal_hook::low_level::pipe::register(signal, writer.try_clone()?)?;
    }
    // Handled, a file-size limit is a write error that names its file.
    signal_hook::flag::register(SIGXFSZ, Arc::default())?;
    let alarm = ALARM.get_or_init(|| reader);
    std::thread::Builder::new().spawn(move || {
        while poll(&mut [PollFd::new(alarm, PollFlags::IN)], None).is_err() {}
        std::thread::sleep(GRACE);
        signal_hook::low_level::exit(EXIT_CODE.into());
    })?;
    Ok(())
}

/// Stops all work as SIGINT would.
pub fn raise() {
    let _ = signal_hook::low_level::raise(SIGINT);
}

/// Once `time` is over, running programs are ended and no other starts.
pub fn set_deadline(time: Duration) {
    if let Some(deadline) = Instant::now().checked_add(time) {
        DEADLINE.get_or_init(|| deadline);
    }
}

fn until_deadline() -> Duration {
    DEADLINE.get().map_or(Duration::MAX, |it| it.saturating_duration_since(Instant::now()))
}

pub fn is_past_deadline() -> bool {
    until_deadline().is_zero()
}

/// Fails if programs can no longer run, so that what they left half done must not count.
pub fn check() -> Result<(), Interrupted> {
    check_signal()?;
    if is_past_deadline() { Err(Interrupted::ByDeadline) } else { Ok(()) }
}

/// For work that goes on past the deadline, such as writing the reports.
pub fn check_signal() -> Result<(), Interrupted> {
    if RAISED.load(Ordering::Relaxed) { Err(Interrupted::BySignal) } else { Ok(()) }
}

/// Which of `watched` are readable or closed, as soon as one is or `timeout` is over.
pub(super) fn wait_for<const N: usize>(
    watched: [Option<BorrowedFd<'_>>; N],
    timeout: Duration,
) -> anyhow::Result<[bool; N]> {
    let all = watched.iter().copied().chain([ALARM.get().map(AsFd::as_fd)]).flatten();
    let mut polled: Vec<PollFd<'_>> =
        all.map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN)).collect();
    match poll(&mut polled, Some(&timeout.min(until_deadline()).try_into()?)) {
        Ok(_) | Err(rustix::io::Errno::INTR) => check()?,
        Err(error) => return Err(error.into()),
    }
    let mut ready = polled.iter().map(|fd| !fd.revents().is_empty());
    Ok(watched.map(|fd| fd.is_some() && ready.next() == Some(true)))
}
