//! Which vector instructions the work uses. Every level gives the same bits.

use std::sync::LazyLock;

use fearless_simd::Level;

/// `avx2` leaves AVX-512 unused, and `portable` all that the build does not assume.
pub const LIMIT_VARIABLE: &str = "SENTE_SIMD";

static CHOSEN: LazyLock<Level> = LazyLock::new(|| match std::env::var(LIMIT_VARIABLE).as_deref() {
    Ok("portable") => Level::baseline(),
    #[cfg(target_arch = "x86_64")]
    Ok("avx2") => Level::new().as_avx2().map_or(Level::new(), Level::Avx2),
    _ => Level::new(),
});

/// The widest that the processor has and the environment allows.
#[inline]
pub fn level() -> Level {
    *CHOSEN
}

/// Each level that this processor can run, the portable one first.
pub fn all_levels() -> Vec<Level> {
    let best = Level::new();
    let mut levels = vec![Level::baseline()];
    #[cfg(target_arch = "x86_64")]
    levels.extend([best.as_sse4_2().map(Level::Sse4_2), best.as_avx2().map(Level::Avx2)].into_iter().flatten());
    levels.push(best);
    levels.dedup_by_key(|level| std::mem::discriminant(level));
    levels
}
