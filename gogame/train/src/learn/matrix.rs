//! Matrix products over slices: the safe face of the GEMM library.

#[derive(Clone, Copy)]
pub struct Matrix<'a> {
    values: &'a [f32],
    n_rows: usize,
    n_columns: usize,
    row_stride: usize,
    column_stride: usize,
}

impl<'a> Matrix<'a> {
    /// By rows.
    pub fn new(values: &'a [f32], n_columns: usize) -> Self {
        Self { values, n_rows: values.len() / n_columns, n_columns, row_stride: n_columns, column_stride: 1 }
    }

    pub fn transposed(self) -> Self {
        let Self { values, n_rows, n_columns, row_stride, column_stride } = self;
        Self { values, n_rows: n_columns, n_columns: n_rows, row_stride: column_stride, column_stride: row_stride }
    }

    pub fn times(self, right: Self) -> Vec<f32> {
        let mut product = vec![0.0; self.n_rows * right.n_columns];
        self.multiply(right, 0.0, &mut product);
        product
    }

    /// Sets `result`, by rows, to the product plus `keep` times what it held.
    pub fn multiply(self, right: Self, keep: f32, result: &mut [f32]) {
        assert!(self.n_columns == right.n_rows && result.len() == self.n_rows * right.n_columns);
        // SAFETY: A `Matrix` is only made with strides that stay within its slice, and `result` has one place for each
        // element of the product. Being mutable, it overlaps neither input.
        unsafe {
            matrixmultiply::sgemm(
                self.n_rows,
                self.n_columns,
                right.n_columns,
                1.0,
                self.values.as_ptr(),
                self.row_stride as isize,
                self.column_stride as isize,
                right.values.as_ptr(),
                right.row_stride as isize,
                right.column_stride as isize,
                keep,
                result.as_mut_ptr(),
                right.n_columns as isize,
                1,
            );
        }
    }
}

#[inline(always)]
pub fn add(sums: &mut [f32], values: &[f32]) {
    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += value);
}
