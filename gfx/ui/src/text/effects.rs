//! Outlines and blurs of a glyph's coverage.

/// Rows of coverage from 0 to 1.
pub(super) struct Mask {
    pub width: usize,
    pub values: Vec<f32>,
}

impl Mask {
    /// Puts `margin` clear pixels around the bytes.
    pub fn padded(bytes: &[u8], width: usize, margin: usize) -> Self {
        let padded_width = width + 2 * margin;
        let mut values = vec![0.0; padded_width * (bytes.len() / width + 2 * margin)];
        for (row, bytes) in values.chunks_mut(padded_width).skip(margin).zip(bytes.chunks(width)) {
            row[margin..].iter_mut().zip(bytes).for_each(|(value, &byte)| *value = f32::from(byte) / 255.0);
        }
        Self { width: padded_width, values }
    }

    /// Folds a weighted copy in for each tap. The margin is as wide as the taps reach, so no row runs into the next.
    fn filter(&mut self, taps: impl Iterator<Item = (isize, isize, f32)>, fold: impl Fn(f32, f32) -> f32) {
        let mut result = vec![0.0; self.values.len()];
        for (x, y, weight) in taps.filter(|tap| tap.2 > 0.0) {
            let shift = y * self.width as isize + x;
            let pairs =
                result.iter_mut().skip(shift.max(0) as usize).zip(self.values.iter().skip((-shift).max(0) as usize));
            pairs.for_each(|(sum, value)| *sum = fold(*sum, value * weight));
        }
        self.values = result;
    }

    pub fn thicken(&mut self, radius: usize) {
        let reach = -(radius as isize)..=radius as isize;
        let tap = |x: isize, y: isize| (x, y, (radius as f32 + 1.0 - (x as f32).hypot(y as f32)).min(1.0));
        self.filter(reach.clone().flat_map(|y| reach.clone().map(move |x| tap(x, y))), f32::max);
    }

    pub fn blur(&mut self, radius: usize) {
        let reach = -(radius as isize)..=radius as isize;
        let weight = |step: isize| (-1.77 * step.abs() as f32 / radius.max(1) as f32).exp();
        let total: f32 = reach.clone().map(weight).sum();
        for (x, y) in [(1, 0), (0, 1)] {
            self.filter(reach.clone().map(|step| (x * step, y * step, weight(step) / total)), |sum, more| sum + more);
        }
    }
}
