import type { Cues } from './types.ts';

export const uiFrontend: Cues = {
  openings: `
    style, restyle, animate, center|centre, align, redesign, polish, theme`,
  strong: `
    css, scss, sass, tailwind, flexbox, stylesheet, responsive, dark|light mode|theme, navbar,
    nav|navigation|tab|top|app|progress|search|side bar, sidebar, modal, dropdown, tooltip, carousel, accordion,
    breadcrumb, hamburger, hero, landing|pricing page, animation, animate, hover, glassmorphism, z index, media query,
    breakpoint, viewport, typography, aria, a11y, wcag, screen reader, keyboard navigation|accessible|navigable,
    focus ring|trap|state|outline|style, skeleton loader|screen|placeholder|card|state,
    loading skeleton|spinner|state|indicator, empty state, toast, snackbar, date|color|colour picker, datepicker,
    drag and drop, infinite scroll, styled component, framer motion, on mobile|phone|tablet, small|narrow|wide screen,
    react|vue|svelte|angular … component, design system|token, color|colour scheme|palette|contrast, rounded corner,
    box|drop shadow, parallax, lightbox, popover, above fold`,
  fair: `
    ui, ux, frontend, front end, button, layout, padding, margin, spacing, font, color|colour, gradient, icon, card,
    banner, footer, sticky, menu, dialog, popup, drawer, spinner, slider, checkbox, form, widget, avatar, badge,
    theme, styling, restyle, scroll, scrollbar, fade, slide, transition, centered, aligned|alignment, vertically,
    horizontally, mobile, tablet, accessible, accessibility, contrast, pixel|px, border, component, swiftui,
    jetpack compose, flutter, shadcn, mui, chakra, look better|nicer|modern|dated|cramped|good|off|like, cramped,
    overlap, collapsible, wizard, stepper, tabs, grid, chart, homepage, visual|visually, toggle, thumbnail, gallery,
    highlight, click, swipe, heading, panel, logo, blue|green|grey|gray, bigger, wider, bold`,
  weak: `
    react, vue, svelte, angular, html, page, screen, header, dashboard, view, table, column, input, field, label,
    show, display, render, width, height, background, style, browser, safari, desktop, collapse, overflow, wrap, user,
    left, top, bottom, text`,
  files: /\.(css|s[ac]ss|less|[jt]sx|vue|svelte|astro|html)$|(^|\/)(components|styles)\//,
  shapes: /\b\d+(px|rem|vh|vw)\b/,
};
