//! From bytes to text. The encoding is never guessed: a wrong guess would garble names without a word.

use std::borrow::Cow;

use encoding_rs::{DecoderResult, Encoding, UTF_8};

use crate::error::error;
use crate::limits::MAX_SGF_BYTES;
use crate::{Error, Result};

/// Decodes by the byte order mark, or else by `encoding`, or else by the file's `CA`, or else as UTF-8.
pub fn decode<'a>(bytes: &'a [u8], encoding: Option<&str>) -> Result<Cow<'a, str>> {
    check_len(bytes.len())?;
    let (encoding, why) = if let Some((encoding, _)) = Encoding::for_bom(bytes) {
        (encoding, "which its byte order mark declares")
    } else if let Some(label) = encoding {
        (named(label.as_bytes())?, "the encoding that was asked for")
    } else if bytes.iter().take(4).any(|&byte| byte == 0) {
        return Err(error!(Encoding, "the file is binary, or UTF-16 without a byte order mark; save it as UTF-8"));
    } else if let Some(encoding) = declared(bytes)? {
        (encoding, "which its CA property declares")
    } else {
        (UTF_8, "and has no CA property to name its encoding")
    };
    encoding.decode_without_bom_handling_and_without_replacement(bytes).ok_or_else(|| malformed(bytes, encoding, why))
}

pub(super) fn check_len(n_bytes: usize) -> Result<()> {
    if n_bytes > MAX_SGF_BYTES { Err(error!(Limit, "the file is over {} MB", MAX_SGF_BYTES >> 20)) } else { Ok(()) }
}

fn named(label: &[u8]) -> Result<&'static Encoding> {
    // Windows programs write their code page, which the web's list of labels lacks.
    let known = match &label.trim_ascii().to_ascii_lowercase()[..] {
        b"cp932" | b"shiftjis" => &b"shift_jis"[..],
        b"cp936" | b"ms936" => b"gbk",
        b"cp949" | b"ms949" => b"euc-kr",
        b"cp950" | b"ms950" => b"big5",
        _ => label,
    };
    Encoding::for_label_no_replacement(known)
        .ok_or_else(|| error!(Encoding, "{:?} is not a known encoding", String::from_utf8_lossy(label)))
}

/// The encoding that `CA` names, where it matters. The bytes cannot be tokenised first: in Shift_JIS, GBK and Big5
/// the second byte of a character may be `]` or `\`.
fn declared(bytes: &[u8]) -> Result<Option<&'static Encoding>> {
    const ESCAPE: u8 = 0x1b;
    if bytes.is_ascii() && memchr::memchr(ESCAPE, bytes).is_none() {
        return Ok(None);
    }
    let labels = memchr::memmem::find_iter(bytes, b"CA").filter_map(|at| {
        let starts_property = matches!(bytes[..at].trim_ascii_end(), [.., b']' | b';' | b'(']);
        let value = bytes[at + 2..].trim_ascii_start().strip_prefix(b"[")?;
        let label = &value[..value.iter().take(40).position(|&byte| byte == b']')?];
        (starts_property && !label.is_empty() && !label.ends_with(b"\\")).then_some(label)
    });
    let mut found: Option<&Encoding> = None;
    for label in labels {
        let encoding = named(label)?;
        if let Some(first) = found.replace(encoding).filter(|&first| first != encoding) {
            let (first, second) = (first.name(), encoding.name());
            return Err(error!(
                Encoding,
                "the file's games declare both {first} and {second}; put them in separate files"
            ));
        }
    }
    match found {
        // An editor saved the file again and left CA as it was. Older encodings would accept the bytes, as nonsense.
        Some(encoding) if encoding != UTF_8 && !bytes.is_ascii() && str::from_utf8(bytes).is_ok() => {
            Err(error!(Encoding, "the CA property declares {}, but the text looks like UTF-8", encoding.name()))
        }
        _ => Ok(found),
    }
}

#[cold]
fn malformed(bytes: &[u8], encoding: &'static Encoding, why: &str) -> Error {
    let mut decoder = encoding.new_decoder_without_bom_handling();
    let mut text = String::with_capacity(decoder.max_utf8_buffer_length_without_replacement(bytes.len()).unwrap_or(0));
    let (outcome, _) = decoder.decode_to_string_without_replacement(bytes, &mut text, true);
    debug_assert!(matches!(outcome, DecoderResult::Malformed(..)));
    error!(Encoding, "the file is not valid {}, {why}", encoding.name()).at(&text, text.len())
}
