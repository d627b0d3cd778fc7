import type { Cues } from './types.ts';

export const imageToCode: Cues = {
  openings: `
    recreate, replicate, reproduce … design|layout|screen|page, attached,
    here is … screenshot|mockup|image|picture|photo|design|sketch, match, clone, transcribe, code up`,
  strong: `
    screenshot, screen shot|grab|capture, screengrab, screencap, mockup, mock up, wireframe, figma, zeplin, dribbble,
    balsamiq, excalidraw, artboard, pixel perfect, pixel for pixel, whiteboard, napkin, hand drawn,
    attached|this|that|pasted|uploaded|provided|enclosed|reference … image|picture|photo|pic|sketch|drawing|png|jpg|jpeg|scan|comp,
    attached … design|mock|diagram|chart|layout,
    from|in|match|per|off image|picture|photo|pic|sketch|drawing|png|jpg|comp|scan,
    image|picture|photo|sketch|drawing|png|jpg|mock|design|diagram|screenshot|mockup|wireframe|frame … into|to … html|css|code|component|react|jsx|page|swiftui|tailwind|flutter|vue|markup|svg|sql|mermaid|layout,
    image|picture|photo|design|mock|sketch … attached|pasted|uploaded, photo|picture|pic|scan|snapshot of,
    as shown|pictured|drawn, i drew|sketched|snapped|photographed, designer … sent|gave|exported|handed|shared|made,
    looks|look exactly like,
    match|like|from|implement|build|code|recreate|replicate|turn|convert|per … screenshot|mockup|wireframe|figma,
    based on … image|picture|photo|design|sketch|screenshot|mockup`,
  fair: `
    attached, attachment, pictured, shown, recreate, replicate, designer, sketch, drawing, photo, picture, png, jpg,
    this design|mock|diagram, faithfully, as closely|close as, exported, what you see, handoff, comp`,
  weak: `
    image, match, exactly, design, frame, html, markup, turn`,
  files: /\.(png|jpe?g|webp|gif|heic|bmp|fig|sketch|psd|xd)$/i,
};
