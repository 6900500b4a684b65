//! A board as PNG.

use std::error::Error;

use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{Options, Resolvers, Tree};

use super::svg::CREDIT;

/// This scale gives 1,200 pixels across, which is enough to print at 10 cm.
const SCALE: f32 = 3.0;

pub(crate) fn draw_png(svg: &str) -> Result<Vec<u8>, Box<dyn Error>> {
    let tree = Tree::from_str(svg, &Options::default(), &Resolvers::default())?;
    let [width, height] = [tree.size().width(), tree.size().height()].map(|length| (length * SCALE) as u32);
    let mut pixels = Pixmap::new(width, height).ok_or("the picture has no size")?;
    resvg::render(&tree, Transform::from_scale(SCALE, SCALE), &mut pixels.as_mut());
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    // The picture is opaque, so its premultiplied pixels are the same as plain RGBA.
    encoder.set_color(png::ColorType::Rgba);
    encoder.add_text_chunk("Copyright".to_owned(), CREDIT.to_owned())?;
    let mut writer = encoder.write_header()?;
    writer.write_image_data(pixels.data())?;
    writer.finish()?;
    Ok(file)
}
