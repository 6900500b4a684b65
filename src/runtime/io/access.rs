//! Giving a new file the access rights of the file that it replaces.

use std::fs::File;
use std::io;
use std::path::Path;

/// Copies the owner, the group, the mode and the extended attributes, which include the access list.
/// The call fails if any of them cannot be copied, since somebody would then gain or lose access.
#[cfg(unix)]
pub(super) fn copy_access(old: &Path, new: &File) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, fchown};

    let wanted = match old.metadata() {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
        other => other?,
    };
    let current = new.metadata()?;
    if (current.uid(), current.gid()) != (wanted.uid(), wanted.gid()) {
        fchown(new, Some(wanted.uid()), Some(wanted.gid())).map_err(|error| refusal("owner and group", &error))?;
    }
    copy_attributes(old, new).map_err(|error| refusal("access list and extended attributes", &error))?;
    new.set_permissions(wanted.permissions())
}

#[cfg(not(unix))]
pub(super) fn copy_access(_: &Path, _: &File) -> io::Result<()> {
    Ok(())
}

/// Makes a file that reveals what another holds no easier to read than that one. If the other's rights cannot be
/// copied, the new file is closed to its group, which may not be the other's.
pub(crate) fn share_access(original: &Path, new: &File) -> io::Result<()> {
    #[cfg(unix)]
    if copy_access(original, new).is_err() {
        use std::os::unix::fs::PermissionsExt;
        let mode = original.metadata()?.permissions().mode() & 0o604;
        // A file system that has no modes refuses this, and has nothing to protect.
        _ = new.set_permissions(std::fs::Permissions::from_mode(mode | 0o400));
    }
    #[cfg(not(unix))]
    copy_access(original, new)?;
    Ok(())
}

#[cfg(unix)]
fn refusal(what: &str, cause: &io::Error) -> io::Error {
    io::Error::other(format!("its {what} could not be kept ({cause}); write to a new file"))
}

#[cfg(unix)]
fn copy_attributes(old: &Path, new: &File) -> io::Result<()> {
    use xattr::FileExt;

    let names: Vec<_> = match xattr::list(old) {
        Err(error) if error.kind() == io::ErrorKind::Unsupported => return Ok(()),
        other => other?.collect(),
    };
    // A new file inherits its folder's default access list, which the old file may not have.
    for inherited in new.list_xattr()?.filter(|name| !names.contains(name)) {
        new.remove_xattr(inherited)?;
    }
    for name in names {
        let Some(value) = xattr::get(old, &name)? else { continue };
        // Setting a security label may be forbidden even if it changes nothing.
        if new.get_xattr(&name)?.as_ref() != Some(&value) {
            new.set_xattr(&name, &value)?;
        }
    }
    Ok(())
}
