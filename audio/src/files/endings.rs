//! Whether a file is all there. The demuxers are too strict about that for WAV, and too lax for Ogg.

/// What a writer that cannot seek back leaves for a size is 0, or at least this.
const UNKNOWN_SIZE: usize = 0x7ff0_0000;

/// Corrects a WAV file's sizes, which many writers get wrong. Gives whether the file is cut short.
pub fn mend(bytes: &mut [u8]) -> bool {
    match bytes.first_chunk() {
        Some(b"RIFF") => mend_wav(bytes).unwrap_or(false),
        Some(b"OggS") => has_last_page(bytes) != Some(true),
        _ => false,
    }
}

fn mend_wav(bytes: &mut [u8]) -> Option<bool> {
    let (len, mut at) = (bytes.len(), 12);
    bytes.get_mut(4..8)?.copy_from_slice(&((len - 8) as u32).to_le_bytes());
    loop {
        let (name, size) = bytes.get_mut(at..at + 8)?.split_at_mut(4);
        let (n_claimed, n_left) = (u32::from_le_bytes(size.try_into().ok()?) as usize, len - at - 8);
        if name == b"data" {
            if n_claimed == 0 || n_claimed > n_left {
                size.copy_from_slice(&(n_left as u32).to_le_bytes());
            }
            return Some(n_claimed > n_left && n_claimed < UNKNOWN_SIZE);
        }
        at += 8 + n_claimed.next_multiple_of(2);
    }
}

fn has_last_page(bytes: &[u8]) -> Option<bool> {
    let page = &bytes[bytes.windows(5).rposition(|mark| mark == b"OggS\0")?..];
    let sizes = page.get(27..27 + usize::from(*page.get(26)?))?;
    let is_whole = page.len() >= 27 + sizes.iter().map(|&size| 1 + usize::from(size)).sum::<usize>();
    Some(is_whole && page[5] & 4 != 0)
}
