//! The fonts of a PDF, each cut down to the glyphs that the page shows.

use std::collections::BTreeMap;

use pdf_writer::types::{CidFontType, FontFlags, SystemInfo, UnicodeCmap};
use pdf_writer::{Filter, Finish, Name, Pdf, Rect, Ref, Str};
use resvg::usvg::layout::PositionedGlyph;
use resvg::usvg::{FontData, FontKey, Tree};
use skrifa::instance::{LocationRef, Size};
use skrifa::string::StringId;
use skrifa::{FontRef, GlyphId, MetadataProvider, Tag};
use subsetter::GlyphRemapper;

/// The page's codes are the glyphs' own numbers, not those of a standard character set.
const IDENTITY: SystemInfo =
    SystemInfo { registry: Str(b"Adobe"), ordering: Str(b"Identity"), supplement: 0 };
/// PDF measures glyphs in thousandths of an em.
const EM: f32 = 1000.0;

pub(super) struct Fonts<'a> {
    tree: &'a Tree,
    /// `None` for a font that cannot be embedded.
    seen: BTreeMap<FontKey, Option<Font<'a>>>,
}

struct Font<'a> {
    /// What the page calls it.
    name: String,
    file: &'a FontData,
    face: FontRef<'a>,
    units_an_em: f32,
    glyphs: GlyphRemapper,
    /// The text that each code stands for, for searching and copying.
    meanings: BTreeMap<u16, String>,
}

impl<'a> Fonts<'a> {
    pub(super) fn new(tree: &'a Tree) -> Self {
        Self { tree, seen: BTreeMap::new() }
    }

    pub(super) fn can_embed(&mut self, key: FontKey) -> bool {
        let number = self.seen.len();
        self.seen.entry(key).or_insert_with(|| Font::open(self.tree.font(key)?, number)).is_some()
    }

    /// The name of the glyph's font, its code there, and the font's units in an em.
    pub(super) fn encode(&mut self, glyph: &PositionedGlyph) -> Option<(&str, u16, f32)> {
        let font = self.seen.get_mut(&glyph.font)?.as_mut()?;
        let code = font.glyphs.remap(glyph.id.0.try_into().ok()?);
        if !glyph.text.is_empty() {
            font.meanings.entry(code).or_insert_with(|| glyph.text.clone());
        }
        Some((&font.name, code, font.units_an_em))
    }

    /// Writes the fonts, and gives each one's name and object.
    pub(super) fn embed(self, pdf: &mut Pdf, next: &mut Ref) -> Vec<(String, Ref)> {
        let embed = |font: Font| Some((font.name.clone(), font.embed(pdf, next)?));
        self.seen.into_values().flatten().filter_map(embed).collect()
    }
}

impl<'a> Font<'a> {
    /// Only a TrueType font of one fixed design is embedded. Text in another is drawn as outlines.
    fn open(file: &'a FontData, number: usize) -> Option<Self> {
        let face = FontRef::from_index(file.as_bytes(), file.index).ok()?;
        let has = |table: &[u8; 4]| face.table_data(Tag::new(table)).is_some();
        let glyphs = GlyphRemapper::new();
        let is_plain = has(b"glyf") && !has(b"fvar") && !has(b"COLR");
        (is_plain && subsetter::subset(file.as_bytes(), file.index, &glyphs).is_ok()).then(|| Self {
            name: format!("F{number}"),
            file,
            units_an_em: face.metrics(Size::unscaled(), LocationRef::default()).units_per_em.into(),
            face,
            glyphs,
            meanings: BTreeMap::new(),
        })
    }

    fn embed(&self, pdf: &mut Pdf, next: &mut Ref) -> Option<Ref> {
        let subset = subsetter::subset(self.file.as_bytes(), self.file.index, &self.glyphs).ok()?;
        let [font, glyphs, descriptor, file, meanings] = [(); 5].map(|()| next.bump());
        let name = self.subset_name();
        let name = Name(name.as_bytes());
        pdf.type0_font(font)
            .base_font(name)
            .encoding_predefined(Name(b"Identity-H"))
            .descendant_font(glyphs)
            .to_unicode(meanings);

        let advances = self.face.glyph_metrics(Size::new(EM), LocationRef::default());
        let width = |glyph: u16| advances.advance_width(GlyphId::from(glyph)).unwrap_or(0.0);
        let mut cid_font = pdf.cid_font(glyphs);
        cid_font.subtype(CidFontType::Type2).base_font(name).system_info(IDENTITY);
        cid_font.font_descriptor(descriptor).cid_to_gid_map_predefined(Name(b"Identity"));
        cid_font.widths().consecutive(0, self.glyphs.remapped_gids().map(width));
        cid_font.finish();

        let metrics = self.face.metrics(Size::new(EM), LocationRef::default());
        let bounds = metrics.bounds.unwrap_or_default();
        pdf.font_descriptor(descriptor)
            .name(name)
            .flags(FontFlags::SYMBOLIC)
            .bbox(Rect::new(bounds.x_min, bounds.y_min, bounds.x_max, bounds.y_max))
            .italic_angle(metrics.italic_angle)
            .ascent(metrics.ascent)
            .descent(metrics.descent)
            .cap_height(metrics.cap_height.unwrap_or(metrics.ascent))
            // Required, but read only by a viewer that has to imitate a missing font.
            .stem_v(80.0)
            .font_file2(file);
        pdf.stream(file, &compressed(&subset))
            .filter(Filter::FlateDecode)
            .pair(Name(b"Length1"), subset.len() as i32);

        let mut map = UnicodeCmap::new(Name(b"Custom"), IDENTITY);
        self.meanings.iter().for_each(|(&code, text)| map.pair_with_multiple(code, text.chars()));
        pdf.cmap(meanings, &map.finish());
        Some(font)
    }

    /// The font's name after six letters that depend on its glyphs. Two figures in one paper must not give one
    /// name to different subsets, or a tool that merges them loses letters.
    fn subset_name(&self) -> String {
        let mix = |sum: u64, glyph: u16| {
            (sum ^ u64::from(glyph)).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(23)
        };
        let digest = self.glyphs.remapped_gids().fold(1, mix).to_le_bytes();
        let tag: String = digest[..6].iter().map(|byte| char::from(b'A' + byte % 26)).collect();
        let name = self.face.localized_strings(StringId::POSTSCRIPT_NAME).english_or_first();
        format!("{tag}+{}", name.map_or_else(|| self.name.clone(), |name| name.to_string()))
    }
}

pub(super) fn compressed(bytes: &[u8]) -> Vec<u8> {
    miniz_oxide::deflate::compress_to_vec_zlib(bytes, 6)
}
