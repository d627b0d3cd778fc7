import type { Cues } from './types.ts';

export const scaffold: Cues = {
  openings: `
    scaffold, bootstrap, initialize, init, spin|stand up, set up, setup, stub,
    start|create|generate|make|begin … new|fresh|empty|blank|basic|minimal|bare, kick off, lay out|down, new,
    generate, start … project|app|repo|service`,
  strong: `
    scaffold, boilerplate, skeleton, starter, bootstrap … project|app|repo|service|package, greenfield, cookiecutter,
    yeoman, hello world, bare bones, barebones,
    new|fresh|empty|blank|minimal|basic|bare … project|repo|repository|app|application|package|service|microservice|library|crate|workspace|monorepo|plugin|extension|gem|site|module,
    set up … project|repo|monorepo|app|workspace|package|service,
    create|start|init|initialize|generate … project|repo|monorepo|crate|workspace,
    project|folder|directory|package|repo structure|layout|template,
    initial structure|setup|layout|files|project|commit, stub out,
    empty stub|handler|file|class|method|implementation|controller, crud, get … started, starting point, brand new,
    from template, wired up, placeholder … route|file|handler|page|module|test|endpoint`,
  fair: `
    from scratch|zero|nothing, stub, template, placeholder, fresh, initial, empty, bare, minimal, preconfigured,
    spin up, set up, setup, fill in, flesh out, usual, dockerfile, docker compose, gitignore, tsconfig, pyproject,
    vite, eslint, prettier, spring boot, model … controller|migration|serializer, entry point, entrypoint, groundwork,
    generator, shell of, yet`,
  weak: `
    new, create, generate, project, basic, standard, config, folder, monorepo, express, fastapi, django, rails, flask,
    nestjs, next js, cargo, poetry, gradle, maven, typescript, license, ready, app, terraform, helm, later, wire`,
};
