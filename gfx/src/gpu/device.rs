//! Opens a device, and turns whatever wgpu reports into our errors.

use std::fmt::Display;
use std::sync::{Arc, Mutex, OnceLock};

use sente_kernel::{Error, Result, error};

use super::Window;

/// Long enough for a software driver's worst frame, and still not a hang.
const LONGEST_WAIT: std::time::Duration = std::time::Duration::from_secs(120);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Backend {
    /// A real GPU, or else a software one.
    Auto,
    /// Does all of the CPU's work and draws nothing.
    None,
}

pub(crate) struct Gpu {
    pub instance: wgpu::Instance,
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub max_side_px: u32,
    /// Why the device is gone, to be put after a sentence.
    loss: Arc<OnceLock<String>>,
    /// The first since the last check. Later ones only follow from it.
    fault: Arc<Mutex<Option<Error>>>,
}

pub(super) fn gpu_error(cause: impl Display) -> Error {
    error!(Gpu, "{}", cause.to_string().trim())
}

impl Gpu {
    pub fn open(backend: Backend, window: Option<&Arc<dyn Window>>) -> Result<(Self, Option<wgpu::Surface<'static>>)> {
        match backend {
            Backend::None => Self::open_among(wgpu::Backends::NOOP, None),
            Backend::Auto => {
                quieten_mesa();
                // OpenGL is a last resort: loading it is slow, and noisy where there is no display.
                Self::open_among(wgpu::Backends::PRIMARY, window)
                    .or_else(|first| Self::open_among(wgpu::Backends::GL, window).map_err(|_| first))
            }
        }
    }

    fn open_among(
        backends: wgpu::Backends,
        window: Option<&Arc<dyn Window>>,
    ) -> Result<(Self, Option<wgpu::Surface<'static>>)> {
        let is_noop = backends == wgpu::Backends::NOOP;
        let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
        descriptor.backends = backends;
        descriptor.flags = wgpu::InstanceFlags::empty().with_env();
        descriptor.backend_options.noop.enable = is_noop;
        descriptor.display = window.map(|window| Box::new(window.clone()) as _);
        let instance = wgpu::Instance::new(descriptor);
        let surface = window.map(|window| instance.create_surface(window.clone())).transpose().map_err(gpu_error)?;
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::HighPerformance,
            compatible_surface: surface.as_ref(),
            ..Default::default()
        };
        let adapter = pollster::block_on(instance.request_adapter(&options)).map_err(|_| {
            error!(
                Gpu,
                "found no GPU; install a driver (on Linux, mesa-vulkan-drivers needs no GPU) or pass --gpu none"
            )
        })?;

        let mut wanted = wgpu::Features::MAPPABLE_PRIMARY_BUFFERS;
        wanted.set(wgpu::Features::TIMESTAMP_QUERY, !is_noop);
        let descriptor = wgpu::DeviceDescriptor {
            required_features: adapter.features() & wanted,
            required_limits: if is_noop { wgpu::Limits::default() } else { adapter.limits() },
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).map_err(gpu_error)?;

        let (fault, loss) = (Arc::new(Mutex::new(None)), Arc::new(OnceLock::new()));
        let (first_fault, first_loss) = (fault.clone(), loss.clone());
        device.on_uncaptured_error(Arc::new(move |cause| {
            first_fault.lock().expect("nothing panics under this lock").get_or_insert(gpu_error(cause));
        }));
        device.set_device_lost_callback(move |_, cause| {
            first_loss.get_or_init(|| if cause.is_empty() { cause } else { format!(": {cause}") });
        });
        let max_side_px = device.limits().max_texture_dimension_2d;
        Ok((Self { instance, adapter, device, queue, max_side_px, loss, fault }, surface))
    }

    /// Fails if wgpu has reported anything since the last call.
    pub fn check(&self) -> Result<()> {
        self.fault.lock().expect("nothing panics under this lock").take().map_or(Ok(()), Err)
    }

    /// wgpu tells of a loss only once the device is idle, so `after_fault` it waits for that.
    pub fn loss(&self, after_fault: bool) -> Option<String> {
        if after_fault {
            _ = self.device.poll(wgpu::PollType::Wait { submission_index: None, timeout: Some(LONGEST_WAIT) });
        }
        self.loss.get().cloned()
    }

    /// Catches what wgpu reports while it makes something.
    pub fn attempt<T>(&self, make: impl FnOnce() -> T) -> Result<T, wgpu::Error> {
        let [outer, inner] = [wgpu::ErrorFilter::Internal, wgpu::ErrorFilter::Validation]
            .map(|filter| self.device.push_error_scope(filter));
        let made = make();
        let [invalid, internal] = [inner, outer].map(|scope| pollster::block_on(scope.pop()));
        internal.or(invalid).map_or(Ok(made), Err)
    }

    pub fn wait_for(&self, submission: wgpu::SubmissionIndex) -> Result<()> {
        let timeout = Some(LONGEST_WAIT);
        self.device.poll(wgpu::PollType::Wait { submission_index: Some(submission), timeout }).map_err(gpu_error)?;
        Ok(())
    }

    pub fn buffer(&self, label: &str, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    /// Its bindings count from 0, and both stages see them.
    pub fn layout(&self, types: &[wgpu::BindingType]) -> wgpu::BindGroupLayout {
        let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT;
        let entry = |(binding, &ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
        let entries: Vec<_> = (0..).zip(types).map(entry).collect();
        self.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
    }

    pub fn bind<const N: usize>(
        &self,
        layout: &wgpu::BindGroupLayout,
        resources: [wgpu::BindingResource; N],
    ) -> wgpu::BindGroup {
        let entries: Vec<_> =
            (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
    }

    /// A texture that the CPU writes and shaders read.
    pub fn image(&self, label: &str, [width, height]: [u32; 2], format: wgpu::TextureFormat) -> wgpu::Texture {
        self.texture(
            label,
            [width, height, 1],
            format,
            wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
        )
    }

    /// Writes lines of `width` texels, from the left of line `y`.
    pub fn write(&self, texture: &wgpu::Texture, y: u32, width: u32, bytes: &[u8]) {
        let line_bytes = width * texture.format().block_copy_size(None).expect("it is a colour format");
        self.queue.write_texture(
            wgpu::TexelCopyTextureInfo { origin: wgpu::Origin3d { x: 0, y, z: 0 }, ..texture.as_image_copy() },
            bytes,
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(line_bytes), ..Default::default() },
            wgpu::Extent3d { width, height: bytes.len() as u32 / line_bytes, depth_or_array_layers: 1 },
        );
    }

    /// More than one layer makes an array.
    pub fn texture(
        &self,
        label: &str,
        [width, height, n_layers]: [u32; 3],
        format: wgpu::TextureFormat,
        usage: wgpu::TextureUsages,
    ) -> wgpu::Texture {
        self.device.create_texture(&wgpu::TextureDescriptor {
            label: Some(label),
            size: wgpu::Extent3d { width, height, depth_or_array_layers: n_layers },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage,
            view_formats: &[],
            texture_binding_view_dimension: (n_layers > 1).then_some(wgpu::TextureViewDimension::D2Array),
        })
    }
}

/// Mesa's device-selection layer asks Wayland for the default GPU, and complains on standard error where there is no
/// desktop session to ask.
fn quieten_mesa() {
    static ONCE: std::sync::Once = std::sync::Once::new();
    ONCE.call_once(|| {
        if cfg!(target_os = "linux") && std::env::var_os("XDG_RUNTIME_DIR").is_none() {
            // SAFETY: Rust's own reads of the environment take the same lock. The C code of ours that reads it on other
            // threads is the graphics driver, and none is loaded until this has returned.
            unsafe { std::env::set_var("NODEVICE_SELECT", "1") }
        }
    });
}
