//! Calls in both directions.

use std::any::Any;
use std::cell::Cell;
use std::ffi::{CString, c_int, c_void};
use std::mem::ManuallyDrop;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::ptr::null_mut;

use rquickjs::qjs;
use sente_kernel::error;

use super::runtime::{context, runtime};
use super::{Atom, Result, Text, Throw, Value};
use crate::host::Host;

thread_local! {
    /// Set only while JavaScript runs and no native code holds the host.
    static LENT: Cell<*mut Host> = const { Cell::new(null_mut()) };
    /// A panic on its way through JavaScript frames.
    static PANIC: Cell<Option<Box<dyn Any + Send>>> = const { Cell::new(None) };
}

pub type Native = fn(&mut Host, &Call) -> Result;

#[derive(Clone, Copy)]
pub struct NativeEntry {
    pub name: &'static str,
    pub function: Native,
    pub data: u32,
}

/// `call[i]` is an argument, or `undefined` past the last.
pub struct Call<'a> {
    pub this: &'a Value,
    pub args: &'a [Value],
    /// Given when the function was made, so that one body can serve several names.
    pub data: u32,
}

struct Immortal(ManuallyDrop<Value>);

// SAFETY: It holds `undefined`, which is plain bits and belongs to no runtime.
unsafe impl Sync for Immortal {}

impl std::ops::Index<usize> for Call<'_> {
    type Output = Value;

    #[inline]
    fn index(&self, index: usize) -> &Value {
        static UNDEFINED: Immortal = Immortal(ManuallyDrop::new(Value::UNDEFINED));
        self.args.get(index).unwrap_or(&UNDEFINED.0)
    }
}

impl Call<'_> {
    /// What a setter returns.
    #[inline]
    pub fn chain(&self) -> Result {
        Ok(self.this.clone())
    }
}

/// Runs `body` with the host that the running JavaScript was lent. A panic must not unwind into C, so it crosses as an
/// exception that script cannot catch, and goes on from [`Host::take_exception`].
#[inline]
pub(super) fn with_host<T>(body: impl FnOnce(&mut Host) -> Result<T>) -> Result<T> {
    let lent = LENT.replace(null_mut());
    // SAFETY: `Host::lend` gave up its borrow for as long as it runs, and taking the pointer keeps ours the only one.
    let Some(host) = (unsafe { lent.as_mut() }) else {
        return Err(error!(System, "the engine cannot be called from here").into());
    };
    let result = catch_unwind(AssertUnwindSafe(|| body(host)));
    LENT.set(lent);
    result.unwrap_or_else(|panic| {
        PANIC.set(Some(panic));
        Err(stop_script())
    })
}

#[cold]
fn stop_script() -> Throw {
    // SAFETY: The result is ours.
    if let Ok(error) = unsafe { Value::checked(qjs::JS_NewError(context())) } {
        // SAFETY: The first call borrows the value, and the second takes it over.
        unsafe {
            qjs::JS_SetUncatchableError(context(), error.raw());
            qjs::JS_Throw(context(), error.into_raw());
        }
    }
    Throw::Pending
}

/// Leaves the exception pending in the context.
#[cold]
pub(super) fn raise(throw: Throw) {
    let Throw::Error(error) = throw else { return };
    // SAFETY: The result is ours.
    let exception = unsafe { Value::checked(qjs::JS_NewError(context())) };
    if let Ok(exception) = exception.and_then(|exception| crate::host::describe_error(&error, exception)) {
        // SAFETY: It takes over the value.
        unsafe { qjs::JS_Throw(context(), exception.into_raw()) };
    }
}

unsafe extern "C" fn trampoline(
    _: *mut qjs::JSContext,
    this: qjs::JSValue,
    argc: c_int,
    argv: *mut qjs::JSValue,
    index: c_int,
) -> qjs::JSValue {
    // SAFETY: QuickJS lends `this` and `argc` arguments for the call, and `Value` has their layout.
    let (this, args) = unsafe {
        let args = if argc == 0 { &[] } else { std::slice::from_raw_parts(argv.cast::<Value>(), argc as usize) };
        (ManuallyDrop::new(Value::from_raw(this)), args)
    };
    let result = with_host(|host| {
        if host.watchdog.must_stop_before_call() {
            return Err(stop_script());
        }
        let entry = host.natives[index as usize];
        (entry.function)(host, &Call { this: &this, args, data: entry.data }).map_err(|mut throw| {
            if let (Throw::Error(error), false) = (&mut throw, entry.name.is_empty()) {
                error.message = format!("{}: {}", entry.name, error.message);
            }
            throw
        })
    });
    result.map_or_else(
        |throw| {
            raise(throw);
            qjs::JS_EXCEPTION
        },
        Value::into_raw,
    )
}

pub(super) unsafe extern "C" fn poll_interrupt(_: *mut qjs::JSContext, _: *mut c_void) -> c_int {
    with_host(|host| Ok(host.watchdog.must_stop())).unwrap_or(false).into()
}

pub(super) unsafe extern "C" fn track_rejection(
    _: *mut qjs::JSContext,
    promise: qjs::JSValue,
    reason: qjs::JSValue,
    is_handled: bool,
    _: *mut c_void,
) {
    // SAFETY: QuickJS lends both for the call.
    let [promise, reason] = [promise, reason].map(|raw| ManuallyDrop::new(unsafe { Value::from_raw(raw) }));
    let _ = with_host(|host| {
        host.track_rejection(&promise, &reason, is_handled);
        Ok(())
    });
}

impl Host {
    /// Runs a QuickJS call that may run JavaScript, which may call native functions.
    #[inline]
    pub(super) fn lend<T>(&mut self, body: impl FnOnce(*mut qjs::JSContext) -> T) -> T {
        LENT.set(self);
        let result = body(context());
        LENT.set(null_mut());
        result
    }

    pub(crate) fn function(&mut self, entry: NativeEntry) -> Result {
        let index = c_int::from(i16::try_from(self.natives.len()).expect("QuickJS keeps the index in 16 bits"));
        self.natives.push(entry);
        let name = CString::new(entry.name).expect("names have no NUL");
        let kind = qjs::JSCFunctionEnum_JS_CFUNC_generic_magic;
        // SAFETY: QuickJS calls the pointer with the signature that `kind` names, as its own header arranges.
        unsafe {
            let function = qjs::JSCFunctionType { generic_magic: Some(trampoline) }.generic;
            Value::checked(qjs::JS_NewCFunction2(context(), function, name.as_ptr(), 0, kind, index))
        }
    }

    /// Calls a function and lets what it throws pass. To log that and go on, use [`Host::run`].
    #[inline]
    pub(crate) fn call(&mut self, function: &Value, this: &Value, args: &[Value]) -> Result {
        let (argc, argv) = (args.len() as c_int, args.as_ptr().cast_mut().cast());
        // SAFETY: `JS_Call` only borrows the values, and copies the arguments before a callee can write them.
        self.lend(|context| unsafe { Value::checked(qjs::JS_Call(context, function.raw(), this.raw(), argc, argv)) })
    }

    pub(crate) fn call_method(&mut self, this: &Value, name: Atom, args: &[Value]) -> Result {
        let method = self.get(this, name)?;
        self.call(&method, this, args)
    }

    /// `object?.[key]`, so options that were left out need no check.
    #[inline]
    pub(crate) fn get(&mut self, object: &Value, key: Atom) -> Result {
        if object.is_nullish() {
            return Ok(Value::UNDEFINED);
        }
        // SAFETY: The object is borrowed, and the result is ours.
        self.lend(|context| unsafe { Value::checked(qjs::JS_GetProperty(context, object.raw(), key.0)) })
    }

    /// The same for a key that the game chose, or an index.
    #[inline]
    pub(crate) fn get_by(&mut self, object: &Value, key: Value) -> Result {
        if object.is_nullish() {
            return Ok(Value::UNDEFINED);
        }
        // SAFETY: It takes over the key. The object is borrowed, and the result is ours.
        self.lend(|context| unsafe { Value::checked(qjs::JS_GetPropertyValue(context, object.raw(), key.into_raw())) })
    }

    /// `object[key] = value`
    pub(crate) fn set_by(&mut self, object: &Value, key: Value, value: Value) -> Result<()> {
        let (key, value, flags) = (key.into_raw(), value.into_raw(), qjs::JS_PROP_THROW as c_int);
        // SAFETY: It takes over the key and the value, and borrows the object.
        let status = self.lend(|context| unsafe { qjs::JS_SetPropertyValue(context, object.raw(), key, value, flags) });
        if status < 0 { Err(Throw::Pending) } else { Ok(()) }
    }

    /// Visits `Object.entries(object)`. Anything but an object has none.
    pub(crate) fn for_entries(
        &mut self,
        object: &Value,
        mut visit: impl FnMut(&mut Self, &Value, Value) -> Result<()>,
    ) -> Result<()> {
        if !object.is_object() {
            return Ok(());
        }
        let (mut keys, mut n_keys, flags) = (null_mut(), 0, (qjs::JS_GPN_STRING_MASK | qjs::JS_GPN_ENUM_ONLY) as c_int);
        // SAFETY: The two pointers are ours to write, and the object is borrowed.
        if self.lend(|js| unsafe { qjs::JS_GetOwnPropertyNames(js, &mut keys, &mut n_keys, object.raw(), flags) }) < 0 {
            return Err(Throw::Pending);
        }
        let result = (0..n_keys as usize).try_for_each(|index| {
            // SAFETY: The table has `n_keys` entries, whose atoms live until it is freed below.
            let (atom, key) = unsafe {
                let atom = (*keys.add(index)).atom;
                (Atom(atom), Value::checked(qjs::JS_AtomToString(context(), atom))?)
            };
            let value = self.get(object, atom)?;
            visit(self, &key, value)
        });
        // SAFETY: The table came from the call above, and is freed only here.
        unsafe { qjs::JS_FreePropertyEnum(context(), keys, n_keys) };
        result
    }

    /// `String(value)`
    pub(crate) fn stringify(&mut self, value: &Value) -> Result<Text> {
        // SAFETY: The value is borrowed, and the result is ours.
        let string = self.lend(|context| unsafe { Value::checked(qjs::JS_ToString(context, value.raw())) })?;
        string.as_text().ok_or(Throw::Pending)
    }

    pub(crate) fn take_exception(&mut self) -> Value {
        if let Some(panic) = PANIC.take() {
            resume_unwind(panic);
        }
        // SAFETY: The result is ours.
        unsafe { Value::from_raw(qjs::JS_GetException(context())) }
    }

    /// The JavaScript stack as it is now.
    pub(crate) fn stack(&mut self) -> Option<Text> {
        // SAFETY: The result is ours.
        let error = unsafe { Value::checked(qjs::JS_NewError(context())) }.ok()?;
        self.get(&error, super::atom!("stack")).ok()?.as_text()
    }

    /// Runs the next promise job, if there is one.
    #[inline]
    pub(crate) fn run_next_job(&mut self) -> Option<Result<()>> {
        // SAFETY: The runtime lives, and the pointer is ours to write.
        match self.lend(|_| unsafe { qjs::JS_ExecutePendingJob(runtime(), &mut null_mut()) }) {
            0 => None,
            1.. => Some(Ok(())),
            _ => Some(Err(Throw::Pending)),
        }
    }
}
