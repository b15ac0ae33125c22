//! The system's default output, through cpal.

use std::any::Any;
use std::sync::atomic::Ordering::Relaxed;

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{BufferSize, ErrorKind, FromSample, SampleFormat, SizedSample, StreamConfig, SupportedBufferSize};

use super::device::Loan;
use crate::RATE_HZ;
use crate::kernels::kernel_for;
use crate::mixer::{Outlet, step_of};

/// The device holds two such buffers.
const BUFFERS_PER_S: u32 = 80;

/// All that runs in a device's callback.
pub fn callback<T: SizedSample + FromSample<f32>>(
    mut loan: Loan,
    rate_hz: u32,
    n_channels: u16,
) -> impl FnMut(&mut [T]) + Send {
    let step = step_of(RATE_HZ.into(), rate_hz);
    let mut outlet = Outlet::new(n_channels.max(1).into(), step, kernel_for(step));
    move |buffer| outlet.fill(loan.mixer(), buffer)
}

pub fn open(loan: Loan) -> Result<Box<dyn Any>, String> {
    // ALSA would print its complaints at every try. The one reason that we give is enough.
    #[cfg(target_os = "linux")]
    let _complaints = alsa::Output::local_error_handler();
    let device = cpal::default_host().default_output_device().ok_or("there is no sound device")?;
    let usual = device.default_output_config().map_err(|cause| cause.to_string())?;
    let buffer_size = match *usual.buffer_size() {
        SupportedBufferSize::Range { min, max } => {
            BufferSize::Fixed((usual.sample_rate() / BUFFERS_PER_S).min(max).max(min))
        }
        SupportedBufferSize::Unknown => BufferSize::Default,
    };
    let start = match usual.sample_format() {
        SampleFormat::F32 => start::<f32>,
        SampleFormat::F64 => start::<f64>,
        SampleFormat::I32 => start::<i32>,
        SampleFormat::I24 => start::<cpal::I24>,
        SampleFormat::U16 => start::<u16>,
        SampleFormat::U8 => start::<u8>,
        _ => start::<i16>,
    };
    match start(&device, StreamConfig { buffer_size, ..usual.config() }, loan) {
        Ok(stream) => Ok(Box::new(stream)),
        Err(cause) => Err(cause.to_string()),
    }
}

fn start<T: SizedSample + FromSample<f32> + 'static>(
    device: &cpal::Device,
    config: StreamConfig,
    loan: Loan,
) -> Result<cpal::Stream, cpal::Error> {
    let trouble = loan.trouble.clone();
    let on_error = move |error: cpal::Error| match error.kind() {
        ErrorKind::Xrun => _ = trouble.n_underruns.fetch_add(1, Relaxed),
        ErrorKind::DeviceChanged | ErrorKind::RealtimeDenied => {}
        kind => {
            *trouble.complaint.lock().expect("nothing panics under this lock") = Some(error.to_string());
            let is_final = matches!(kind, ErrorKind::DeviceNotAvailable | ErrorKind::StreamInvalidated);
            trouble.is_lost.fetch_or(is_final, Relaxed);
        }
    };
    let mut fill = callback(loan, config.sample_rate, config.channels);
    let stream = device.build_output_stream(config, move |buffer: &mut [T], _| fill(buffer), on_error, None)?;
    stream.play().map(|()| stream)
}
