//! Typed arrays as slices, for calls that move thousands of numbers.

use rquickjs::qjs;

use super::runtime::context;
use super::{Result, Value};

pub trait Element: bytemuck::Pod {
    const KIND: qjs::JSTypedArrayEnum;
}

macro_rules! elements {
    ($($type:ty = $kind:ident),*) => {$(
        impl Element for $type {
            const KIND: qjs::JSTypedArrayEnum = qjs::$kind;
        }
    )*};
}

elements! {
    u8 = JSTypedArrayEnum_JS_TYPED_ARRAY_UINT8,
    i16 = JSTypedArrayEnum_JS_TYPED_ARRAY_INT16,
    u16 = JSTypedArrayEnum_JS_TYPED_ARRAY_UINT16,
    i32 = JSTypedArrayEnum_JS_TYPED_ARRAY_INT32,
    u32 = JSTypedArrayEnum_JS_TYPED_ARRAY_UINT32,
    f32 = JSTypedArrayEnum_JS_TYPED_ARRAY_FLOAT32,
    f64 = JSTypedArrayEnum_JS_TYPED_ARRAY_FLOAT64
}

impl Value {
    /// A typed array with a copy of the elements.
    pub fn from_elements<T: Element>(elements: &[T]) -> Result {
        let bytes: &[u8] = bytemuck::cast_slice(elements);
        // SAFETY: The first call copies the bytes, the second only borrows the buffer, and both results are ours.
        unsafe {
            let buffer = Self::checked(qjs::JS_NewArrayBufferCopy(context(), bytes.as_ptr(), bytes.len() as _))?;
            Self::checked(qjs::JS_NewTypedArray(context(), 1, &mut buffer.raw(), T::KIND))
        }
    }

    pub fn is_typed_array(&self) -> bool {
        // SAFETY: It takes any value.
        unsafe { qjs::JS_GetTypedArrayType(self.raw()) >= 0 }
    }

    /// None for another kind of value, and for an array whose buffer is detached or too short.
    fn elements<T: Element>(&self, for_writing: bool) -> Option<*mut [T]> {
        let (mut offset, mut n_bytes, mut n_buffer_bytes) = (0, 0, 0);
        // SAFETY: None of these runs JavaScript, and the pointers are ours to write. The range is checked below.
        unsafe {
            if qjs::JS_GetTypedArrayType(self.raw()) != T::KIND as i32 {
                return None;
            }
            let buffer = qjs::JS_GetTypedArrayBuffer(context(), self.raw(), &mut offset, &mut n_bytes, &mut 0);
            let buffer = Self::checked(buffer).ok()?;
            let start = qjs::JS_GetArrayBuffer(context(), &mut n_buffer_bytes, buffer.raw());
            let is_usable = !(start.is_null() || for_writing && qjs::JS_IsImmutableArrayBuffer(buffer.raw()) > 0);
            let n_bytes = n_bytes.min(n_buffer_bytes.checked_sub(offset)?) as usize;
            is_usable.then(|| {
                std::ptr::slice_from_raw_parts_mut(start.add(offset as usize).cast(), n_bytes / size_of::<T>())
            })
        }
    }

    /// Lends the elements to `read`. Gives None unless the value is a typed array of `T`.
    ///
    /// The closure is `Send`, so it can hold neither the host nor a value. That keeps script from running, and another
    /// view of the buffer from being made, while the slice lives. It can hold `&mut host.world` and `&host.jobs`.
    pub fn read_elements<T: Element, R>(&self, read: impl FnOnce(&[T]) -> R + Send) -> Option<R> {
        // SAFETY: `self` keeps the buffer alive, and nothing can write, move or free it during the closure.
        self.elements(false).map(|elements| read(unsafe { &*elements }))
    }

    /// As [`read_elements`](Self::read_elements), with a second array to write. None too if the two share memory.
    pub fn map_elements<T: Element, U: Element, R>(
        &self,
        output: &Value,
        map: impl FnOnce(&[T], &mut [U]) -> R + Send,
    ) -> Option<R> {
        let (input, output) = (self.elements::<T>(false)?, output.elements::<U>(true)?);
        let are_apart = input.addr() + input.len() * size_of::<T>() <= output.addr()
            || output.addr() + output.len() * size_of::<U>() <= input.addr();
        // SAFETY: As in `read_elements`, and the two do not overlap.
        are_apart.then(|| unsafe { map(&*input, &mut *output) })
    }
}
