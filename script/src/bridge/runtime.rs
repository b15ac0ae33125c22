//! One QuickJS runtime for each thread, which is never freed, so a [`Value`] or atom can never outlive it.

use std::cell::Cell;
use std::ffi::c_void;
use std::ptr::null_mut;

use libmimalloc_sys as mi;
use rquickjs::qjs;
use sente_kernel::error;

use super::{Class, Value, calls, modules};

pub const MAX_HEAP_BYTES: usize = 1 << 30;
/// The stack that the engine's thread should have. Script may use half of what it does have.
pub const STACK_BYTES: usize = 8 << 20;

thread_local! {
    static RUNTIME: Cell<*mut qjs::JSRuntime> = const { Cell::new(null_mut()) };
    static CONTEXT: Cell<*mut qjs::JSContext> = const { Cell::new(null_mut()) };
    static SCRIPT_STACK_BYTES: Cell<usize> = const { Cell::new(0) };
}

#[inline]
pub(super) fn runtime() -> *mut qjs::JSRuntime {
    RUNTIME.get()
}

#[inline]
pub(super) fn context() -> *mut qjs::JSContext {
    let context = CONTEXT.get();
    assert!(!context.is_null(), "script values are used only while their context lives");
    context
}

macro_rules! forward_to_mimalloc {
    ($($name:ident = $target:ident($($arg:ident: $type:ty),*) $(-> $result:ty)?;)*) => {$(
        unsafe extern "C" fn $name(_: *mut c_void, $($arg: $type),*) $(-> $result)? {
            // SAFETY: QuickJS keeps the contract of the C function of the same name.
            unsafe { mi::$target($($arg as _),*) }
        }
    )*};
}

forward_to_mimalloc! {
    calloc = mi_calloc(count: qjs::size_t, size: qjs::size_t) -> *mut c_void;
    malloc = mi_malloc(size: qjs::size_t) -> *mut c_void;
    realloc = mi_realloc(block: *mut c_void, size: qjs::size_t) -> *mut c_void;
    free = mi_free(block: *mut c_void);
}

unsafe extern "C" fn usable_size(block: *const c_void) -> qjs::size_t {
    // SAFETY: The block is null or mimalloc's.
    unsafe { mi::mi_usable_size(block) as qjs::size_t }
}

fn start_runtime() {
    let allocator = qjs::JSMallocFunctions {
        js_calloc: Some(calloc),
        js_malloc: Some(malloc),
        js_free: Some(free),
        js_realloc: Some(realloc),
        js_malloc_usable_size: Some(usable_size),
    };
    // SAFETY: QuickJS copies the allocator, and the callbacks are plain functions.
    unsafe {
        let runtime = qjs::JS_NewRuntime2(&allocator, null_mut());
        assert!(!runtime.is_null(), "out of memory");
        RUNTIME.set(runtime);
        Class::register_all(runtime);
        qjs::JS_SetMemoryLimit(runtime, MAX_HEAP_BYTES as _);
        SCRIPT_STACK_BYTES.set(stacker::remaining_stack().unwrap_or(1 << 20).min(STACK_BYTES) / 2);
        qjs::JS_SetMaxStackSize(runtime, SCRIPT_STACK_BYTES.get() as _);
        qjs::JS_SetInterruptHandler(runtime, Some(calls::poll_interrupt), null_mut());
        qjs::JS_SetHostPromiseRejectionTracker(runtime, Some(calls::track_rejection), null_mut());
        qjs::JS_SetModuleLoaderFunc(runtime, Some(modules::normalize), Some(modules::load), null_mut());
    }
}

/// A game's JavaScript world. It has the language's own built-ins and nothing else: no files, network or processes.
pub struct Context(*mut qjs::JSContext);

impl Context {
    pub fn new() -> sente_kernel::Result<Self> {
        if !CONTEXT.get().is_null() {
            return Err(error!(System, "this thread already runs a game"));
        }
        if runtime().is_null() {
            start_runtime();
        }
        // SAFETY: The runtime lives.
        let context = unsafe { qjs::JS_NewContext(runtime()) };
        if context.is_null() {
            return Err(error!(Limit, "there is no memory for a script context"));
        }
        CONTEXT.set(context);
        Ok(Self(context))
    }

    /// Makes way for another context on this thread. From now on this one's values may only be dropped.
    pub fn retire(&mut self) {
        if CONTEXT.get() != self.0 {
            return;
        }
        // Promise jobs belong to the runtime, and would run in the next game. With no stack, each fails at once.
        // SAFETY: The runtime and the context live, the pointer is ours to write, and the exception is ours.
        unsafe {
            qjs::JS_SetMaxStackSize(runtime(), 1);
            while qjs::JS_ExecutePendingJob(runtime(), &mut null_mut()) != 0 {}
            qjs::JS_SetMaxStackSize(runtime(), SCRIPT_STACK_BYTES.get() as _);
            drop(Value::from_raw(qjs::JS_GetException(self.0)));
        }
        super::shapes::forget();
        CONTEXT.set(null_mut());
    }

    pub fn globals(&self) -> Value {
        // SAFETY: The context lives, and the result is ours.
        unsafe { Value::from_raw(qjs::JS_GetGlobalObject(self.0)) }
    }

    /// Frees cycles. Everything else is freed at once, by its reference count.
    pub fn collect_garbage(&mut self) {
        // SAFETY: The runtime lives. Our finalizers run no JavaScript.
        unsafe { qjs::JS_RunGC(runtime()) }
    }

    /// QuickJS collects by itself, wherever script happens to be, only past this size.
    pub fn set_emergency_threshold(&mut self, bytes: usize) {
        // SAFETY: The runtime lives.
        unsafe { qjs::JS_SetGCThreshold(runtime(), bytes as _) }
    }

    /// To within a kilobyte. QuickJS tells its running total only by walking the heap, so this bisects for the lowest
    /// memory limit under which a byte can still be had.
    pub fn heap_bytes(&self) -> usize {
        let (mut low, mut high) = (0, MAX_HEAP_BYTES);
        while high - low > 1024 {
            let middle = (low + high) / 2;
            // SAFETY: The runtime lives, and freeing null is allowed.
            let fits = unsafe {
                qjs::JS_SetMemoryLimit(runtime(), middle as _);
                let byte = qjs::js_malloc_rt(runtime(), 1);
                qjs::js_free_rt(runtime(), byte);
                !byte.is_null()
            };
            *(if fits { &mut high } else { &mut low }) = middle;
        }
        // SAFETY: The runtime lives.
        unsafe { qjs::JS_SetMemoryLimit(runtime(), MAX_HEAP_BYTES as _) };
        high
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        self.retire();
        // SAFETY: We own one reference to the context. Values that remain hold their own.
        unsafe { qjs::JS_FreeContext(self.0) }
        self.collect_garbage();
    }
}
