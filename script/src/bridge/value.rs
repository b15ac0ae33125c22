//! Owned JavaScript values, and what can be done with them without running JavaScript.

use std::marker::PhantomData;

use rquickjs::qjs;
use sente_kernel::Vec2;
use sente_kernel::geometry::widen;

use super::runtime::{context, runtime};
use super::{Result, Throw, shapes};

/// One counted reference. The layout is QuickJS's, so an argument list is a `&[Value]` as it stands.
#[repr(transparent)]
pub struct Value(qjs::JSValue, PhantomData<*const ()>);

/// An interned property name. These are never released, so make them only for names that the engine knows.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Atom(pub(super) qjs::JSAtom);

impl Atom {
    pub fn new(name: &str) -> Self {
        // SAFETY: The pointer and length are a string's.
        Self(unsafe { qjs::JS_NewAtomLen(context(), name.as_ptr().cast(), name.len() as _) })
    }
}

/// The [`Atom`] of a literal, interned once for each thread.
macro_rules! atom {
    ($name:literal) => {{
        thread_local!(static ATOM: $crate::bridge::Atom = $crate::bridge::Atom::new($name));
        ATOM.with(|atom| *atom)
    }};
}
pub(crate) use atom;

/// A JavaScript string as UTF-8. ASCII is not copied.
pub struct Text(*const u8, usize);

impl std::ops::Deref for Text {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        // SAFETY: The bytes live until we drop, and `Value::as_text` has made them valid.
        unsafe { str::from_utf8_unchecked(std::slice::from_raw_parts(self.0, self.1)) }
    }
}

impl std::fmt::Display for Text {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self)
    }
}

impl Drop for Text {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: The pointer came from `JS_ToCStringLen2`, and is released only here.
        unsafe { qjs::JS_FreeCStringRT(runtime(), self.0.cast()) }
    }
}

impl Value {
    pub const UNDEFINED: Self = Self(qjs::JS_UNDEFINED, PhantomData);
    pub const NULL: Self = Self(qjs::JS_NULL, PhantomData);

    /// # Safety
    /// The caller hands over one reference to a value of this thread's runtime.
    #[inline]
    pub(super) unsafe fn from_raw(raw: qjs::JSValue) -> Self {
        Self(raw, PhantomData)
    }

    /// # Safety
    /// As [`from_raw`](Self::from_raw), for a result that may be the exception marker.
    #[inline]
    pub(super) unsafe fn checked(raw: qjs::JSValue) -> Result {
        let value = Self(raw, PhantomData);
        if value.tag() == qjs::JS_TAG_EXCEPTION { Err(Throw::Pending) } else { Ok(value) }
    }

    #[inline]
    pub(super) fn raw(&self) -> qjs::JSValue {
        self.0
    }

    #[inline]
    pub(super) fn into_raw(self) -> qjs::JSValue {
        std::mem::ManuallyDrop::new(self).0
    }

    #[inline]
    fn tag(&self) -> i32 {
        // SAFETY: Every value has a tag.
        unsafe { qjs::JS_VALUE_GET_NORM_TAG(self.0) }
    }

    #[inline]
    pub fn is_undefined(&self) -> bool {
        self.tag() == qjs::JS_TAG_UNDEFINED
    }

    /// `null` or `undefined`.
    #[inline]
    pub fn is_nullish(&self) -> bool {
        matches!(self.tag(), qjs::JS_TAG_NULL | qjs::JS_TAG_UNDEFINED)
    }

    /// Arrays and functions are objects too.
    #[inline]
    pub fn is_object(&self) -> bool {
        self.tag() == qjs::JS_TAG_OBJECT
    }

    #[inline]
    pub fn is_string(&self) -> bool {
        matches!(self.tag(), qjs::JS_TAG_STRING | qjs::JS_TAG_STRING_ROPE)
    }

    pub fn is_array(&self) -> bool {
        // SAFETY: It takes any value.
        unsafe { qjs::JS_IsArray(self.0) }
    }

    pub fn is_function(&self) -> bool {
        // SAFETY: It takes any value.
        unsafe { qjs::JS_IsFunction(context(), self.0) }
    }

    pub fn is_error(&self) -> bool {
        // SAFETY: It takes any value.
        unsafe { qjs::JS_IsError(self.0) }
    }

    #[inline]
    pub fn is_truthy(&self) -> bool {
        // SAFETY: It takes any value, and runs no JavaScript.
        self.as_bool().unwrap_or_else(|| unsafe { qjs::JS_ToBool(context(), self.0) > 0 })
    }

    /// For a flag that may be left out.
    #[inline]
    pub fn is_truthy_or(&self, default: bool) -> bool {
        if self.is_undefined() { default } else { self.is_truthy() }
    }

    /// `===`
    pub fn is_same(&self, other: &Self) -> bool {
        // SAFETY: It takes any values, and runs no JavaScript.
        unsafe { qjs::JS_IsStrictEqual(context(), self.0, other.0) }
    }

    #[inline]
    pub fn as_bool(&self) -> Option<bool> {
        // SAFETY: The tag says which member of the union holds the value.
        (self.tag() == qjs::JS_TAG_BOOL).then(|| unsafe { qjs::JS_VALUE_GET_BOOL(self.0) })
    }

    /// Any number, NaN included, and nothing else.
    #[inline]
    pub fn as_f64(&self) -> Option<f64> {
        // SAFETY: The tag says which member of the union holds the value.
        unsafe {
            match self.tag() {
                qjs::JS_TAG_INT => Some(qjs::JS_VALUE_GET_INT(self.0).into()),
                qjs::JS_TAG_FLOAT64 => Some(qjs::JS_VALUE_GET_FLOAT64(self.0)),
                _ => None,
            }
        }
    }

    /// A string, and nothing else. Half of a surrogate pair becomes U+FFFD.
    #[inline]
    pub fn as_text(&self) -> Option<Text> {
        if !self.is_string() {
            return None;
        }
        let mut len = 0;
        // SAFETY: Converting a string runs no JavaScript.
        let start = unsafe { qjs::JS_ToCStringLen2(context(), &mut len, self.0, false) }.cast::<u8>();
        let text = (!start.is_null()).then(|| Text(start, len as usize))?;
        // SAFETY: QuickJS gave `len` bytes, which `text` keeps alive.
        let bytes = unsafe { std::slice::from_raw_parts(start, text.1) };
        if bytes.is_ascii() || str::from_utf8(bytes).is_ok() {
            return Some(text);
        }
        Self::string(&String::from_utf8_lossy(bytes)).ok()?.as_text()
    }

    pub fn string(text: &str) -> Result {
        // SAFETY: The pointer and length are a string's, and the result is ours.
        unsafe { Self::checked(qjs::JS_NewStringLen(context(), text.as_ptr().cast(), text.len() as _)) }
    }

    /// `Value::object([(atom!("w"), 32.into()), …])`
    #[inline]
    pub fn object<const N: usize>(fields: [(Atom, Value); N]) -> Result {
        Self::object_of(&Self::UNDEFINED, fields)
    }

    /// An `undefined` prototype stands for `Object.prototype`.
    #[inline]
    pub fn object_of<const N: usize>(prototype: &Value, fields: [(Atom, Value); N]) -> Result {
        shapes::keep(prototype, &fields.each_ref().map(|(key, _)| *key))?;
        let object = Self::empty(prototype)?;
        for (key, value) in fields {
            object.define(key, value)?;
        }
        Ok(object)
    }

    #[inline]
    pub(super) fn empty(prototype: &Value) -> Result {
        // SAFETY: The prototype is only borrowed, and the result is ours.
        unsafe {
            Self::checked(match prototype.is_undefined() {
                true => qjs::JS_NewObject(context()),
                false => qjs::JS_NewObjectProto(context(), prototype.0),
            })
        }
    }

    /// Gives an object that the engine made a plain property. No setter runs.
    #[inline]
    pub fn define(&self, key: Atom, value: Value) -> Result<()> {
        // SAFETY: It takes over `value`. Were `self` a proxy, its trap could not reach the host, which is not lent.
        let status = unsafe { qjs::JS_DefinePropertyValue(context(), self.0, key.0, value.into_raw(), ANY_USE) };
        if status < 0 { Err(Throw::Pending) } else { Ok(()) }
    }

    /// Hidden from `for…in`, as a class's own are.
    pub fn define_accessor(&self, key: Atom, getter: Value, setter: Value) -> Result<()> {
        let (getter, setter, flags) = (getter.into_raw(), setter.into_raw(), qjs::JS_PROP_CONFIGURABLE as i32);
        // SAFETY: As in `define`.
        let status = unsafe { qjs::JS_DefinePropertyGetSet(context(), self.0, key.0, getter, setter, flags) };
        if status < 0 { Err(Throw::Pending) } else { Ok(()) }
    }

    pub fn array(items: impl IntoIterator<Item = Result>) -> Result {
        // SAFETY: The result is ours.
        let array = unsafe { Self::checked(qjs::JS_NewArray(context())) }?;
        for (index, item) in (0..).zip(items) {
            // SAFETY: It takes over the item, and the array is a plain one.
            if unsafe { qjs::JS_DefinePropertyValueUint32(context(), array.0, index, item?.into_raw(), ANY_USE) } < 0 {
                return Err(Throw::Pending);
            }
        }
        Ok(array)
    }

    /// `{x, y}`
    #[inline]
    pub fn point(point: Vec2) -> Result {
        Self::object([(atom!("x"), point.x.into()), (atom!("y"), point.y.into())])
    }

    /// `{w, h}`
    pub fn size(size: Vec2) -> Result {
        Self::object([(atom!("w"), size.x.into()), (atom!("h"), size.y.into())])
    }

    /// `{x, y, w, h}`, from the top-left corner.
    pub fn rect(rect: sente_kernel::Aabb) -> Result {
        let fields = [
            (atom!("x"), rect.min.x),
            (atom!("y"), rect.min.y),
            (atom!("w"), rect.size().x),
            (atom!("h"), rect.size().y),
        ];
        Self::object(fields.map(|(key, number)| (key, number.into())))
    }
}

const ANY_USE: i32 = qjs::JS_PROP_C_W_E as i32;

impl Default for Value {
    fn default() -> Self {
        Self::UNDEFINED
    }
}

impl Clone for Value {
    #[inline]
    fn clone(&self) -> Self {
        // SAFETY: We hold a reference, so the value lives. Only negative tags are counted.
        Self(if self.tag() < 0 { unsafe { qjs::JS_DupValueRT(runtime(), self.0) } } else { self.0 }, PhantomData)
    }
}

impl Drop for Value {
    #[inline]
    fn drop(&mut self) {
        if self.tag() < 0 {
            // SAFETY: We own one reference and release it only here, on the runtime's thread.
            unsafe { qjs::JS_FreeValueRT(runtime(), self.0) }
        }
    }
}

impl From<bool> for Value {
    #[inline]
    fn from(flag: bool) -> Self {
        Self(if flag { qjs::JS_TRUE } else { qjs::JS_FALSE }, PhantomData)
    }
}

impl From<f64> for Value {
    /// Whole numbers take QuickJS's integer form, which its arithmetic is fastest on.
    #[inline]
    fn from(number: f64) -> Self {
        let whole = number as i32;
        let is_whole = f64::from(whole).to_bits() == number.to_bits();
        Self(if is_whole { qjs::JS_MKVAL(qjs::JS_TAG_INT, whole) } else { qjs::__JS_NewFloat64(number) }, PhantomData)
    }
}

impl From<f32> for Value {
    /// Minus zero becomes zero: it is an accident of arithmetic that authors should not meet.
    #[inline]
    fn from(number: f32) -> Self {
        widen(number).into()
    }
}

macro_rules! from_integer {
    ($($type:ty),*) => {$(
        impl From<$type> for Value {
            #[inline]
            fn from(number: $type) -> Self {
                (number as f64).into()
            }
        }
    )*};
}
from_integer!(i32, u32, u64, usize);
