//! Compressed files and archives, known by their content so that pipes work too.

use std::{
    fs::File,
    io::{self, Cursor, Read, Seek},
    sync::Arc,
};

use self_cell::{MutBorrow, self_cell};
use zip::{ZipArchive, read::ZipFile};

use crate::{
    depth::{Bytes, MAX_RATIO, Nesting},
    file_name::{is_hidden, may_hold_games},
};

/// The most layers of compression, since an archive can hold itself.
const MAX_LAYERS: usize = 4;

pub(crate) enum Unpacked {
    Plain(Bytes),
    Archive {
        members: Vec<ZipMember>,
        /// The names of the files that hold no games.
        others: Vec<String>,
    },
}

/// Reads a zip file where it lies, and anything else as a stream.
pub(crate) fn unpack_file(mut file: File, name: &str) -> io::Result<Unpacked> {
    let head = head(&mut file)?;
    if is_zip(&head) && file.rewind().is_ok() {
        let depth = Nesting::outermost(file.metadata()?.len()).within();
        return members(file, name, depth);
    }
    unpack_stream(Cursor::new(head).chain(file), name)
}

pub(crate) fn unpack_stream(bytes: impl Read + Send + 'static, name: &str) -> io::Result<Unpacked> {
    let depth = Nesting::outermost(0);
    unpack(depth.meter(bytes, MAX_RATIO), name, depth)
}

fn unpack(mut bytes: Bytes, name: &str, depth: Nesting) -> io::Result<Unpacked> {
    if depth.layers > MAX_LAYERS {
        return Err(io::Error::other(format!(
            "it is compressed more than {MAX_LAYERS} times over"
        )));
    }
    let head = head(&mut bytes)?;
    let mut bytes = Cursor::new(head.clone()).chain(bytes);
    let inner: Bytes = match head[..] {
        [0x1f, 0x8b, ..] => Box::new(Labelled("gzip", flate2::read::MultiGzDecoder::new(bytes))),
        [b'B', b'Z', b'h', b'1'..=b'9', ..] => {
            Box::new(Labelled("bzip2", bzip2::read::MultiBzDecoder::new(bytes)))
        }
        // Parallel compressors begin with a skippable frame.
        [0x28, 0xb5, 0x2f, 0xfd] | [0x50..=0x5f, 0x2a, 0x4d, 0x18] => {
            Box::new(Labelled("zstd", zstd::Decoder::new(bytes)?))
        }
        [0xfd, b'7', b'z', b'X'] | [b'7', b'z', 0xbc, 0xaf] | [b'R', b'a', b'r', b'!'] => {
            return Err(io::Error::other("xz, 7z and rar files are not read: unpack it first"));
        }
        _ if is_zip(&head) => {
            // A zip's table of contents is at its end.
            let mut copy = tempfile::tempfile()?;
            io::copy(&mut bytes, &mut copy)?;
            return members(copy, name, depth.within());
        }
        _ => return Ok(Unpacked::Plain(Box::new(bytes))),
    };
    unpack(depth.meter(inner, -1), name, depth.within())
}

fn head(bytes: &mut impl Read) -> io::Result<Vec<u8>> {
    let mut head = Vec::new();
    bytes.take(4).read_to_end(&mut head)?;
    Ok(head)
}

fn is_zip(head: &[u8]) -> bool {
    matches!(head, b"PK\x03\x04" | b"PK\x05\x06")
}

fn members(file: File, name: &str, depth: Nesting) -> io::Result<Unpacked> {
    let archive = ZipArchive::new(Arc::new(file)).map_err(|cause| damaged("zip", cause))?;
    let mut paths = Vec::new();
    for (index, path) in archive.file_names().enumerate() {
        let path = path?.replace(char::is_control, " ");
        if !path.ends_with('/') && !path.split(['/', '\\']).any(is_hidden) {
            paths.push((path, index));
        }
    }
    paths.sort();
    let alone = paths.len() == 1;
    let (mut members, mut others) = (Vec::new(), Vec::new());
    for (path, index) in paths {
        if alone || may_hold_games(&path) {
            members.push(ZipMember {
                name: format!("{name}/{path}"),
                archive: archive.clone(),
                index,
                depth: depth.clone(),
            });
        } else {
            others.push(path);
        }
    }
    Ok(Unpacked::Archive { members, others })
}

/// A file in a zip. Members share one file position, so only one may be open at a time.
pub(crate) struct ZipMember {
    pub name: String,
    archive: ZipArchive<Arc<File>>,
    index: usize,
    depth: Nesting,
}

impl ZipMember {
    pub fn unpack(self) -> io::Result<Unpacked> {
        let open = OpenMember::try_new(MutBorrow::new(self.archive), |archive| {
            archive.borrow_mut().by_index(self.index)
        })?;
        unpack(self.depth.meter(Labelled("zip", open), -1), &self.name, self.depth)
    }
}

type MemberBytes<'a> = ZipFile<'a, Arc<File>>;

self_cell!(
    struct OpenMember {
        owner: MutBorrow<ZipArchive<Arc<File>>>,
        #[not_covariant]
        dependent: MemberBytes,
    }
);

impl Read for OpenMember {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.with_dependent_mut(|_, bytes| bytes.read(buffer))
    }
}

/// A decompressor whose errors say what they mean for the file.
struct Labelled<R>(&'static str, R);

impl<R: Read> Read for Labelled<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.1.read(buffer).map_err(|cause| match cause.kind() {
            io::ErrorKind::Interrupted | io::ErrorKind::FileTooLarge => cause,
            _ => damaged(self.0, cause),
        })
    }
}

fn damaged(format: &str, cause: impl std::fmt::Display) -> io::Error {
    let message = format!("the {format} data is damaged or cut short ({cause})");
    io::Error::new(io::ErrorKind::InvalidData, message)
}
