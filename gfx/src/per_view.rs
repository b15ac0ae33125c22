//! Caches that follow a view around the world. Views that shared one would rebuild it in turn, every frame.

/// Stands for the cache of the view that is being drawn.
pub(crate) struct PerView<T> {
    /// Never empty.
    caches: Vec<T>,
    index: usize,
}

impl<T: Default> Default for PerView<T> {
    fn default() -> Self {
        Self { caches: vec![T::default()], index: 0 }
    }
}

impl<T: Default> PerView<T> {
    pub fn turn_to(&mut self, camera: &sente_kernel::camera::Camera) {
        self.caches.resize_with(camera.rigs().len(), T::default);
        self.index = camera.drawing.min(self.caches.len() - 1);
    }

    pub fn all_mut(&mut self) -> &mut [T] {
        &mut self.caches
    }
}

impl<T> std::ops::Deref for PerView<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        &self.caches[self.index]
    }
}

impl<T> std::ops::DerefMut for PerView<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        &mut self.caches[self.index]
    }
}
