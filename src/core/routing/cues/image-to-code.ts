import type { Cues } from './types.ts';

export const imageToCode: Cues = {
  openings: `
    recreate, replicate, reproduce … design|layout|screen|page, attached,
    here is … screenshot|mockup|image|picture|photo|design|sketch, match, clone, transcribe, code up,
    copy … layout|design, rebuild, photo, screenshot, see attached`,
  decisive: `
    screenshot, screen shot|grab|capture, screengrab, screencap, mockup, wireframe, figma, pixel perfect, napkin,
    whiteboard, attached … design|mock|diagram|chart|layout,
    image|picture|photo|design|mock|sketch … attached|pasted|uploaded|below|above,
    from|in|match|per|off|like image|picture|photo|pic|sketch|drawing|attachment|mock, photo|picture|pic|scan of,
    image 1|2, in|match|from png|jpg|comp|scan, as|at|to image|picture|photo|pic|mock,
    use|using|follow|following|see sketch|image|picture|photo|png|jpg|pic|drawing|attachment,
    from|in|match|per|like screenshot|mockup|wireframe|figma, pics|images|photos|pictures|screens attached,
    dribbble|zeplin|balsamiq|excalidraw, hand drawn, i drew|sketched|snapped|photographed,
    image|picture|photo|sketch|drawing|png|jpg|diagram into|to|as html|css|code|component|react|jsx|svg|sql|mermaid,
    attached|this|pasted|provided|enclosed|reference|uploaded image|picture|photo|pic|sketch|drawing|png|jpg|jpeg|scan|comp|psd|snap|visual,
    image|picture|photo|png|diagram|sketch shows|has|is, pictured|photographed|handwritten, in jpeg,
    i uploaded|pasted|attached`,
  strong: `
    mock up, zeplin, dribbble, balsamiq, excalidraw, artboard, pixel for pixel,
    image|picture|photo|sketch|drawing|png|jpg|mock|design|diagram|screenshot|mockup|wireframe|frame … into|to … html|css|code|component|react|jsx|page|swiftui|tailwind|flutter|vue|markup|svg|sql|mermaid|layout,
    image|picture|photo|design|mock|sketch … attached|pasted|uploaded, photo|picture|pic|scan|snapshot of,
    as shown|pictured|drawn, designer … sent|gave|exported|handed|shared|made, looks|look exactly like,
    match|like|from|implement|build|code|recreate|replicate|turn|convert|per … screenshot|mockup|wireframe|figma,
    based on … image|picture|photo|design|sketch|screenshot|mockup, attached, attachment, captures, designer, drawing,
    mock exactly, sketch of, pictured, mocks … designer|design, sent over, hi|lo|low|high fi, on paper, screencast,
    what you see, this design into|in|as|to, shown, clipboard, ocr, capture of, psd, scanned`,
  fair: `
    recreate, replicate, sketch, faithfully, as closely|close as, exported, handoff, comp`,
  weak: `
    image, match, exactly, design, frame, html, markup, turn, png, jpg, photo, picture, this design|mock|diagram`,
  files: /\.(png|jpe?g|webp|gif|heic|bmp|fig|sketch|psd|xd)$/i,
  shapes: /\[image\b|(?<![\w@-])[\w@-]+\.(png|jpe?g|webp|heic|fig|psd)\b/i,
};
