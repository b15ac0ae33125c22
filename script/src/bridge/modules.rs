//! ES modules. The host decides what a name means and supplies the text.

use std::ffi::{CStr, CString, c_char, c_void};
use std::ptr::null_mut;

use rquickjs::qjs;
use sente_kernel::error;

use super::calls::{raise, with_host};
use super::{Result, Value};
use crate::host::Host;

fn or_null<T>(result: Result<*mut T>) -> *mut T {
    result.map_err(raise).unwrap_or(null_mut())
}

pub(super) unsafe extern "C" fn normalize(
    context: *mut qjs::JSContext,
    importer: *const c_char,
    specifier: *const c_char,
    _: *mut c_void,
) -> *mut c_char {
    // SAFETY: QuickJS lends two C strings.
    let [importer, specifier] = [importer, specifier].map(|text| unsafe { CStr::from_ptr(text) }.to_string_lossy());
    or_null(with_host(|host| {
        let name = host.resolve_import(&importer, &specifier)?;
        // SAFETY: The pointer and length are a string's. QuickJS frees the copy.
        Ok(unsafe { qjs::js_strndup(context, name.as_ptr().cast(), name.len() as _) })
    }))
}

pub(super) unsafe extern "C" fn load(
    _: *mut qjs::JSContext,
    name: *const c_char,
    _: *mut c_void,
) -> *mut qjs::JSModuleDef {
    // SAFETY: QuickJS lends a C string.
    let name = unsafe { CStr::from_ptr(name) }.to_string_lossy();
    // SAFETY: A compiled module's pointer is its definition, which the context keeps alive.
    or_null(with_host(|host| Ok(unsafe { qjs::JS_VALUE_GET_PTR(host.compile_module(&name)?.raw()) }.cast())))
}

impl Host {
    pub(crate) fn compile_module(&mut self, name: &str) -> Result {
        let source = self.module_source(name)?;
        self.evaluate(name, source, qjs::JS_EVAL_TYPE_MODULE | qjs::JS_EVAL_FLAG_COMPILE_ONLY)
    }

    fn evaluate(&mut self, name: &str, mut source: String, flags: u32) -> Result {
        let name = CString::new(name).map_err(|_| error!(BadPath, "a file name holds a NUL"))?;
        let len = source.len();
        source.push('\0');
        // SAFETY: The source has `len` bytes and then a NUL, as QuickJS requires. The result is ours.
        self.lend(|context| unsafe {
            Value::checked(qjs::JS_Eval(context, source.as_ptr().cast(), len as _, name.as_ptr(), flags as _))
        })
    }

    /// Runs a module up to its first `await`, and gives its exports. What it throws by then is the error here.
    pub(crate) fn run_module(&mut self, name: &str) -> Result {
        let module = self.compile_module(name)?;
        // SAFETY: The value is a compiled module, of which `JS_EvalFunction` takes a reference. The results are ours.
        let (promise, is_rejected, exports) = self.lend(|context| unsafe {
            let promise = Value::checked(qjs::JS_EvalFunction(context, module.clone().into_raw()))?;
            let is_rejected =
                qjs::JS_PromiseState(context, promise.raw()) == qjs::JSPromiseStateEnum_JS_PROMISE_REJECTED;
            let exports =
                Value::checked(qjs::JS_GetModuleNamespace(context, qjs::JS_VALUE_GET_PTR(module.raw()).cast()))?;
            Result::Ok((promise, is_rejected, exports))
        })?;
        if is_rejected {
            // SAFETY: The reason is ours, and `JS_Throw` takes it over.
            return self
                .lend(|js| unsafe { Value::checked(qjs::JS_Throw(js, qjs::JS_PromiseResult(js, promise.raw()))) });
        }
        Ok(exports)
    }

    /// Runs a global script, and gives the value of its last expression.
    pub(crate) fn run_script(&mut self, name: &str, source: &str) -> Result {
        self.evaluate(name, source.to_owned(), qjs::JS_EVAL_TYPE_GLOBAL)
    }
}
