pub struct Adapter;
