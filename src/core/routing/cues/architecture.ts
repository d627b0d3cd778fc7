import type { Cues } from './types.ts';

export const architecture: Cues = {
  openings: `
    design, architect, propose, plan, sketch, outline, how should|would, should we|i|this, think through|about,
    rethink, map out, come up with, decide, model, draft … design|plan|proposal|rfc|adr, where should,
    what is … right|best … way|boundary|structure`,
  strong: `
    architecture, architectural, architect, system|technical design, high level design|plan,
    design doc|document|proposal|review, adr, rfc for, decision record, microservices architecture, monolith,
    bounded context, domain driven|model, ddd, event driven|sourcing|sourced|bus, cqrs, saga, hexagonal,
    service|module|domain|team boundary|mesh, multi tenant|tenancy|region, tenant isolation, shard|sharding,
    data model|flow|ownership, schema design,
    design … system|schema|service|api|platform|pipeline|layer|model|strategy|backend, scale to|out|horizontally,
    scalability, high availability, highly available, fault tolerant|tolerance, disaster recovery, failover,
    eventual|strong consistency, source of truth,
    should … structure|organize|split|live|own|communicate|talk|model|partition|divide, failure mode,
    migration|caching|versioning|partitioning|rollout|replication|scaling strategy|plan|path, strangler,
    single point of failure, offline first, separation of concerns`,
  fair: `
    design, boundary, microservice, strategy, tradeoff, trade off, scale, scalable, distributed, topology,
    layer|layering, responsibility, decompose, coupling, blueprint, roadmap, long term,
    million … user|request|event|message, 10x|100x, per second|day, concurrent users, throughput, consistency,
    replication, region, tenant, between … service, own service, separate service, message queue|broker|bus, pub sub,
    gateway, contract, extensible, plugin system, diagram, proposal, approach, resilient, evolve, growth, communicate,
    big picture, overall, subsystem, synchronous|synchronously, fit together, before … code|build|implement`,
  weak: `
    service, system, platform, queue, kafka, structure, component, team, schema, plan, event, cache, storage, domain,
    grow, traffic, database, backend, infrastructure, interface, split`,
  files: /(^|\/)(adrs?|rfcs?)\/|architecture/i,
};
