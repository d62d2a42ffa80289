//! Unpacks gzip, Zstandard and zip, within the limit on expansion.

use std::io::{self, BufRead, BufReader, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use flate2::bufread::GzDecoder;

use crate::source::Input;
use crate::{Problem, expansion};

pub(crate) type Stream = Box<dyn Read + Send>;
type Decode = fn(BufReader<Counted>) -> Result<Stream, Problem>;

/// What a compressed file holds, or `None` for any other. `start` is the file's first bytes.
pub(crate) fn unpack(input: &Input, start: &[u8]) -> Result<Option<Stream>, Problem> {
    let (format, decode): (_, Decode) = match start {
        [0x1f, 0x8b, ..] => ("gzip", |packed| Ok(Box::new(Members(Some(GzDecoder::new(packed)))))),
        // The second is a frame to be skipped, with which `pzstd` starts.
        [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => ("Zstandard", zstandard),
        #[cfg(feature = "compression")]
        [b'P', b'K', 3, 4, ..] => return unzip(input),
        _ => return Ok(None),
    };
    let open = || {
        let consumed = Arc::new(AtomicU64::new(0));
        let decoder = decode(BufReader::new(Counted { input: input.clone(), consumed: consumed.clone() }))?;
        Ok::<_, Problem>(Limited { format, decoder, consumed, expanded: 0, scout: None })
    };
    Ok(Some(Box::new(Limited { scout: Some(Box::new(open()?)), ..open()? })))
}

#[cfg(feature = "compression")]
fn zstandard(packed: BufReader<Counted>) -> Result<Stream, Problem> {
    /// The widest window of `zstd --long`.
    const WINDOW_LOG: u32 = if usize::BITS < 64 { 30 } else { 31 };
    let mut decoder = zstd::Decoder::with_buffer(packed)?;
    decoder.window_log_max(WINDOW_LOG)?;
    Ok(Box::new(decoder))
}

#[cfg(not(feature = "compression"))]
fn zstandard(_: BufReader<Counted>) -> Result<Stream, Problem> {
    Err(Problem::Unsupported("without the feature `compression`, Zstandard".to_owned()))
}

/// The one file of an archive. A workbook is an archive too, and is left as it is.
#[cfg(feature = "compression")]
fn unzip(input: &Input) -> Result<Option<Stream>, Problem> {
    use std::io::Seek;

    let damaged =
        |error: zip::result::ZipError| Problem::Damaged { format: "zip", reason: error.to_string() };
    let mut archive = zip::ZipArchive::new(BufReader::new(input.clone())).map_err(damaged)?;
    if archive.index_for_name("[Content_Types].xml").is_some() {
        return Ok(None);
    }
    let mut files = Vec::new();
    for index in 0..archive.len() {
        let name = archive.by_index_raw(index).map_err(damaged)?.name().map_err(damaged)?.into_owned();
        // macOS adds a folder of its own to what it packs.
        if !name.ends_with('/') && !name.starts_with("__MACOSX/") && !name.ends_with(".DS_Store") {
            files.push((index, name));
        }
    }
    let [(index, _)] = files[..] else {
        if archive.index_for_name("content.xml").is_some() {
            return Err(Problem::Unsupported("an OpenDocument file".to_owned()));
        }
        return Err(Problem::SeveralFiles(files.into_iter().map(|(_, name)| name).collect()));
    };
    let method = archive.by_index_raw(index).map_err(damaged)?.compression();
    if !zip::SUPPORTED_COMPRESSION_METHODS.contains(&method) {
        return Err(Problem::OtherFormat {
            format: "a zip archive with another compression than Deflate",
            advice: "unpack it, and name the table's file",
        });
    }
    let (decoder, consumed) = (archive.by_index(index).map_err(damaged)?, Arc::new(input.length()?.into()));
    let mut unpacked = tempfile::tempfile()?;
    io::copy(&mut Limited { format: "zip", decoder, consumed, expanded: 0, scout: None }, &mut unpacked)?;
    unpacked.rewind()?;
    Ok(Some(Box::new(unpacked)))
}

/// The members of a gzip file in turn. Tapes and block devices pad the last with zeros.
struct Members<R>(Option<GzDecoder<R>>);

impl<R: BufRead> Read for Members<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = self.0.as_mut().filter(|_| !buffer.is_empty()) {
            if let count @ 1.. = member.read(buffer)? {
                return Ok(count);
            }
            let rest = member.get_mut();
            while let zeros @ 1.. = rest.fill_buf()?.iter().take_while(|&&byte| byte == 0).count() {
                rest.consume(zeros);
            }
            let is_last = rest.fill_buf()?.is_empty();
            self.0 = self.0.take().filter(|_| !is_last).map(|member| GzDecoder::new(member.into_inner()));
        }
        Ok(0)
    }
}

/// Tells how much of a file its decoder has taken, so that a bomb is refused at its start.
struct Counted {
    input: Input,
    consumed: Arc<AtomicU64>,
}

impl Read for Counted {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.input.read(buffer).inspect(|_| self.consumed.store(self.input.position, Relaxed))
    }
}

struct Limited<R> {
    format: &'static str,
    decoder: R,
    consumed: Arc<AtomicU64>,
    expanded: u64,
    /// The same stream again. It runs ahead to the end once the file looks like a bomb, which is far quicker than
    /// parsing and storing all that lies within the limit.
    scout: Option<Stream>,
}

impl<R: Read> Read for Limited<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let damaged = |error: io::Error| Problem::Damaged { format: self.format, reason: error.to_string() };
        let count = self.decoder.read(buffer).map_err(damaged).map_err(io::Error::other)?;
        self.expanded += count as u64;
        let consumed = self.consumed.load(Relaxed);
        expansion::check_cells(consumed, self.expanded).map_err(io::Error::other)?;
        if let Some(mut scout) = self.scout.take_if(|_| expansion::check(consumed, self.expanded).is_err()) {
            io::copy(&mut scout, &mut io::sink())?;
        }
        Ok(count)
    }
}
