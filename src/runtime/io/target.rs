//! What the name of an output leads to, through any links.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

/// The number of symbolic links that Linux follows before it gives up.
const MAX_LINKS: usize = 40;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Target {
    /// An open file descriptor, such as `/dev/stdout`. The number is given if the descriptor belongs to this process.
    Descriptor(Option<u32>),
    /// A device, a pipe or the like.
    Special,
    /// The path of a regular file, which may not exist yet, with all links resolved.
    File(PathBuf),
}

impl Target {
    pub fn of(name: &Path) -> io::Result<Self> {
        let mut path = std::path::absolute(name)?;
        for _ in 0..MAX_LINKS {
            let folder = fs::canonicalize(path.parent().unwrap_or(&path))?;
            if folder == Path::new("/dev/fd") || folder.starts_with("/proc") && folder.ends_with("fd") {
                let is_ours = folder.starts_with("/dev") || folder.starts_with(format!("/proc/{}", std::process::id()));
                let number = path.file_name().and_then(|number| number.to_str()?.parse().ok());
                return Ok(Self::Descriptor(number.filter(|_| is_ours)));
            }
            match fs::symlink_metadata(&path) {
                Ok(metadata) if metadata.is_symlink() => path = folder.join(fs::read_link(&path)?),
                Ok(metadata) if !metadata.is_file() => return Ok(Self::Special),
                _ if path.to_string_lossy().ends_with(std::path::is_separator) => {
                    return Err(io::Error::other("it is the name of a folder"));
                }
                _ => return Ok(Self::File(folder.join(path.file_name().unwrap_or_default()))),
            }
        }
        Err(io::Error::other("its links lead round in a circle"))
    }
}

/// Whether output to this name replaces a whole file, rather than going to a device, a pipe or a descriptor.
pub(crate) fn is_replaceable(name: &Path) -> bool {
    matches!(Target::of(name), Ok(Target::File(_)))
}

/// Whether two names lead to one place, though no file may be there yet.
pub(crate) fn is_same_output(one: &Path, other: &Path) -> bool {
    let target = Target::of(one).ok();
    let other_target = Target::of(other).ok();
    matches!(target, Some(Target::File(_))) && target == other_target
        || same_file::is_same_file(one, other).unwrap_or(false)
}

/// Enough of a file's state to notice that it has been written to or replaced.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct FileState {
    len: u64,
    modified: SystemTime,
    /// A time that programs do not set at will, as they do the time of modification.
    changed: Option<SystemTime>,
}

impl FileState {
    pub fn of(path: &Path) -> io::Result<Self> {
        Self::of_metadata(&fs::metadata(path)?)
    }

    pub(super) fn of_metadata(metadata: &fs::Metadata) -> io::Result<Self> {
        #[cfg(unix)]
        let changed = {
            use std::os::unix::fs::MetadataExt;
            let since_epoch = Duration::new(metadata.ctime().max(0) as u64, metadata.ctime_nsec() as u32);
            UNIX_EPOCH.checked_add(since_epoch)
        };
        #[cfg(not(unix))]
        let changed = metadata.created().ok();
        Ok(Self { len: metadata.len(), modified: metadata.modified()?, changed })
    }

    /// A hash of the state, which is the same in every run.
    pub fn stamp(&self) -> u64 {
        let parts = [self.len.into(), nanoseconds(self.modified), self.changed.map_or(0, nanoseconds)];
        xxhash_rust::xxh3::xxh3_64(parts.map(u128::to_le_bytes).as_flattened())
    }

    /// How long to wait until any further write is sure to change the state. A file system's clock moves in ticks, and
    /// two writes within one tick leave the same times.
    pub fn time_to_settle(&self) -> Duration {
        const FINE_TICK: Duration = Duration::from_millis(20);
        const COARSE_TICK: Duration = Duration::from_secs(2);
        let latest = self.changed.filter(|_| cfg!(unix)).unwrap_or(self.modified);
        let tick = if nanoseconds(latest).is_multiple_of(1_000_000_000) { COARSE_TICK } else { FINE_TICK };
        tick.saturating_sub(latest.elapsed().unwrap_or_default())
    }
}

fn nanoseconds(time: SystemTime) -> u128 {
    time.duration_since(UNIX_EPOCH).unwrap_or_else(|before| before.duration()).as_nanos()
}
