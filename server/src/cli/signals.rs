//! Converts the signals that would terminate the server into a graceful shutdown.

use std::io;
use std::process::Command;

use futures_util::future::select_all;
use rustix::process::Signal;
use tokio::signal::unix::{self, SignalKind};

/// Always handled. A shell starts its background jobs with SIGINT ignored, and scripts still send it.
const STOP_SIGNALS: [Signal; 2] = [Signal::TERM, Signal::INT];
/// Handled unless the process was started with them ignored, as SIGHUP is under `nohup`.
const OTHER_TERMINATING_SIGNALS: &[Signal] = &[
    Signal::HUP,
    Signal::QUIT,
    Signal::USR1,
    Signal::USR2,
    Signal::ALARM,
    Signal::VTALARM,
    Signal::XCPU,
    #[cfg(target_os = "linux")]
    Signal::POWER,
];

/// Installs the handlers at once, and returns a future that resolves on the first signal.
///
/// The handlers stay until the process exits, so a second signal does not interrupt the final save.
pub fn listen_for_shutdown() -> io::Result<impl Future<Output = ()>> {
    // By default, exceeding the file size limit would terminate the process instead of failing the write.
    drop(install_handler(Signal::XFSZ)?);
    let other_signals = OTHER_TERMINATING_SIGNALS.iter().copied().filter(|&signal| !is_ignored(signal));
    let mut receivers = Vec::new();
    for signal in STOP_SIGNALS.into_iter().chain(other_signals) {
        let mut receiver = install_handler(signal)?;
        receivers.push(Box::pin(async move {
            receiver.recv().await;
            signal
        }));
    }
    Ok(async {
        let (signal, ..) = select_all(receivers).await;
        tracing::info!(signal = signal.as_raw(), "shutdown signal received; saving all players");
    })
}

fn install_handler(signal: Signal) -> io::Result<unix::Signal> {
    unix::signal(SignalKind::from_raw(signal.as_raw()))
}

/// Whether `signal` is ignored. Querying that with `sigaction` would need unsafe code.
fn is_ignored(signal: Signal) -> bool {
    match read_ignored_mask() {
        Some(mask) => mask & (1 << (signal.as_raw() - 1)) != 0,
        // Without procfs: a child inherits an ignored signal, and so survives sending it to itself.
        None if signal == Signal::HUP => {
            Command::new("/bin/sh").args(["-c", "kill -HUP $$"]).status().is_ok_and(|status| status.success())
        }
        None => false,
    }
}

/// Bit `n - 1` is set if signal `n` is ignored.
fn read_ignored_mask() -> Option<u128> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?;
    u128::from_str_radix(mask.trim(), 16).ok()
}
