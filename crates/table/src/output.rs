//! Writing files so that a crash or a full disk loses nothing.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::NamedTempFile;

use crate::{Place, Problem, TableError};

/// The temporary files of this process. Those that have been renamed or deleted are pruned now and then.
static DRAFTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn drafts() -> MutexGuard<'static, Vec<PathBuf>> {
    DRAFTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Deletes the temporary files of all writes under way, for a program that is about to exit on a signal.
/// Those writes then fail, and the files that they would have replaced stay as they were.
pub fn discard_drafts() {
    drafts().drain(..).for_each(|draft| drop(fs::remove_file(draft)));
}

enum Destination {
    StandardOutput,
    /// A device, a pipe or an open descriptor, which cannot be replaced.
    Stream,
    /// Where the file is, or will be, once links are followed.
    File(PathBuf),
}

impl Destination {
    fn of(path: &Path) -> Result<Self, Problem> {
        const MOST_LINKS: usize = 40;
        if path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator) {
            return Err(Problem::OutputIsFolder);
        }
        if path == Path::new("-") {
            return Ok(Self::StandardOutput);
        }
        // Windows gives no metadata for its null device.
        if cfg!(windows) && path.as_os_str().eq_ignore_ascii_case("NUL") {
            return Ok(Self::Stream);
        }
        let mut target = path.to_owned();
        for _ in 0..MOST_LINKS {
            if ["/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"].iter().any(|name| target == Path::new(name)) {
                return Ok(Self::StandardOutput);
            }
            let is_descriptor = target.starts_with("/dev/fd") || target.starts_with("/proc/self/fd");
            match fs::read_link(&target) {
                _ if is_descriptor => return Ok(Self::Stream),
                Ok(link) => target = folder_of(&target).join(link),
                Err(_) if fs::metadata(&target).is_ok_and(|about| !about.is_file()) => {
                    return Ok(Self::Stream);
                }
                Err(_) => return Ok(Self::File(target)),
            }
        }
        Err(Problem::Unwritable(io::Error::other("its links form a loop")))
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// An empty file beside `target`, with the permissions that `target` has or would get.
fn draft_for(target: &Path) -> io::Result<NamedTempFile> {
    let folder = folder_of(target);
    if !folder.is_dir() {
        return Err(io::Error::new(io::ErrorKind::NotFound, "its folder does not exist"));
    }
    let permissions = match fs::metadata(target) {
        Ok(about) => Some(about.permissions()),
        Err(error) if error.kind() == io::ErrorKind::NotFound && target.file_name().is_some() => None,
        Err(error) => return Err(error),
    };
    if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
    }
    let mut drafts = drafts();
    let draft =
        tempfile::Builder::new().prefix(".shadowsel-").make_in(folder, |path| File::create_new(path))?;
    drafts.retain(|draft| draft.exists());
    drafts.push(draft.path().to_owned());
    if let Some(permissions) = permissions {
        draft.as_file().set_permissions(permissions)?;
    }
    Ok(draft)
}

/// Checks, before any work, that `path` can be written and is none of `inputs`, under any name.
///
/// An input of `-` is standard input, and an input that is a folder covers the Parquet files in it.
pub fn check_output(
    path: impl AsRef<Path>,
    inputs: impl IntoIterator<Item = impl AsRef<Path>>,
) -> Result<(), TableError> {
    let check = |path: &Path| {
        let Destination::File(target) = Destination::of(path)? else { return Ok(()) };
        if inputs.into_iter().any(|input| overwrites(&target, input.as_ref())) {
            return Err(Problem::OutputIsInput);
        }
        draft_for(&target).map(drop).map_err(Problem::Unwritable)
    };
    check(path.as_ref()).map_err(|problem| Place::new(path.as_ref().display()).error(problem))
}

fn overwrites(target: &Path, input: &Path) -> bool {
    use same_file::{Handle, is_same_file};
    if input == Path::new("-") {
        return Handle::stdin().is_ok_and(|stdin| Handle::from_path(target).is_ok_and(|file| file == stdin));
    }
    if input.is_dir() {
        let is_inside = |folder: PathBuf| input.canonicalize().is_ok_and(|input| folder.starts_with(input));
        return target.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("parquet"))
            && folder_of(target).canonicalize().is_ok_and(is_inside);
    }
    // Opening a pipe to compare it would wait for a writer.
    input.is_file() && is_same_file(target, input).unwrap_or(false)
}

/// Writes a file whole or not at all: to a temporary file beside it, which is synced and then renamed.
///
/// A link is followed and kept, and so are an old file's permissions. Devices and pipes are written
/// directly, and `-` is standard output. A pipe that its reader has closed is no error.
pub fn write_atomically(
    path: impl AsRef<Path>,
    write: impl FnOnce(&mut (dyn Write + Send)) -> io::Result<()>,
) -> Result<(), TableError> {
    let path = path.as_ref();
    let place = Place::new(path.display());
    let fill = |sink: &mut (dyn Write + Send)| {
        let mut buffered = BufWriter::with_capacity(1 << 16, sink);
        write(&mut buffered)?;
        buffered.flush()
    };
    let written = match Destination::of(path).map_err(|problem| place.error(problem))? {
        Destination::StandardOutput => fill(&mut io::stdout()),
        Destination::Stream => File::options().append(true).open(path).and_then(|mut file| fill(&mut file)),
        Destination::File(target) => draft_for(&target).and_then(|mut draft| {
            fill(draft.as_file_mut()).map_err(io::Error::other)?;
            draft.as_file().sync_all()?;
            draft.persist(&target).map(drop).map_err(|failure| failure.error)
        }),
    };
    match written {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(place.error(Problem::Unwritable(error)))
        }
        _ => Ok(()),
    }
}
