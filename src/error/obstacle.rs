//! Why a graphics card is not among the adapters.

/// Something that keeps a graphics card from being used. [`obstacles`](crate::obstacles) finds them.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Obstacle {
    /// The graphics API that was asked for, such as `metal`, is not one of this operating system's.
    #[error("this operating system has no {0} backend")]
    ForeignBackend(String),
    /// The library through which Vulkan programs find their drivers is missing.
    #[error("the Vulkan loader, libvulkan.so.1, is not installed")]
    NoLoader,
    /// There is no driver for this maker's card or, with `None`, for any.
    #[error("no {} is installed", .0.map_or("graphics driver".into(), |maker| format!("Vulkan driver for the {maker} card")))]
    NoDriver(Option<CardMaker>),
    /// NVIDIA's container runtime passed a card in, but left out its Vulkan driver.
    #[error("this container has an NVIDIA card, but not the `graphics` capability that brings its Vulkan driver")]
    ContainerWithoutGraphics,
    /// An NVIDIA card is split into instances, which have no graphics API.
    #[error("the NVIDIA card is split by MIG, and its instances have no Vulkan")]
    SplitByMig,
    /// Windows passes its cards to Linux only as DX12 devices.
    #[error("under WSL, Vulkan reaches a card only through Mesa's Dozen driver, and that shows none")]
    Wsl,
    /// The card's file in `/dev` is missing, or this user may not open it.
    #[error("the {0} card's device file is missing, or closed to this user")]
    NoAccess(CardMaker),
    /// A driver is installed, but it failed or wgpu hid its adapter, as it does one with no graphics queue.
    /// `None` is a software driver.
    #[error("the {} driver is installed, but it failed or wgpu hid its adapter", .0.map_or("software".into(), |maker| maker.to_string()))]
    Hidden(Option<CardMaker>),
    /// Nothing is amiss but that no card shows.
    #[error("this machine shows no graphics card")]
    NoCard,
}

/// Who made a graphics card.
#[derive(Clone, Copy, Debug, PartialEq, Eq, derive_more::Display)]
#[non_exhaustive]
pub enum CardMaker {
    /// NVIDIA.
    #[display("NVIDIA")]
    Nvidia,
    /// AMD.
    #[display("AMD")]
    Amd,
    /// Intel.
    Intel,
}
