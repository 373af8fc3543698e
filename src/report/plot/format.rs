//! The formats of a plot.

use super::data::Plot;
use crate::error::{Result, refuse};
use crate::report::picture::PictureFormat;

impl Plot {
    pub(crate) fn draw(&self, format: PictureFormat) -> Result<String> {
        match format {
            PictureFormat::Svg => Ok(self.to_svg()),
            PictureFormat::Tikz => Ok(self.to_tikz()),
            PictureFormat::Dot => refuse!("a plot is drawn as SVG or TikZ"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::phrase::Phrase;
    use crate::report::plot::data::{Point, Scale, Series};

    #[test]
    fn degenerate_data_gives_finite_coordinates() {
        for y_scale in [Scale::Linear, Scale::Close, Scale::Logarithmic] {
            for points in [vec![], vec![Point::exact(3.0, 0.0)]] {
                let name = Phrase::from("<x>");
                let plot = Plot {
                    title: String::new(),
                    x_label: name.clone(),
                    x_names: Vec::new(),
                    y_label: name.clone(),
                    y_scale,
                    series: vec![Series { name, points }],
                };
                for text in [plot.to_svg(), plot.to_tikz()] {
                    assert!(
                        !text.contains("NaN") && !text.contains("inf") && !text.contains("<x>")
                    );
                }
            }
        }
    }
}
