//! Holds back Ctrl-C and a request to terminate while files are being changed.

use std::io;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, LazyLock};

use anyhow::{Result, anyhow};
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

struct Signals {
    end_at_once: Arc<AtomicBool>,
    /// The number of the last one that came, or 0.
    received: Arc<AtomicUsize>,
}

static SIGNALS: LazyLock<io::Result<Signals>> = LazyLock::new(|| {
    let signals = Signals { end_at_once: Arc::new(true.into()), received: Arc::default() };
    for signal in [SIGINT, SIGTERM] {
        flag::register_usize(signal, signals.received.clone(), signal as usize)?;
        flag::register_conditional_default(signal, signals.end_at_once.clone())?;
    }
    Ok(signals)
});

/// While it lives, those signals wait. When it is dropped, one that came ends the process.
pub(super) struct HeldSignals(&'static Signals);

impl HeldSignals {
    pub fn new() -> Result<Self> {
        let signals = SIGNALS.as_ref().map_err(|error| anyhow!("cannot handle Ctrl-C: {error}"))?;
        signals.end_at_once.store(false, SeqCst);
        Ok(Self(signals))
    }

    pub fn has_come(&self) -> bool {
        self.0.received.load(SeqCst) != 0
    }
}

impl Drop for HeldSignals {
    fn drop(&mut self) {
        self.0.end_at_once.store(true, SeqCst);
        if self.has_come() {
            // It fails only for a signal that it does not know.
            _ = low_level::emulate_default_handler(self.0.received.load(SeqCst) as i32);
        }
    }
}
