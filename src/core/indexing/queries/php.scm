(class_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @interface
(trait_declaration name: (_) @name) @trait
(enum_declaration name: (_) @name) @enum
(function_definition name: (_) @name) @function
(method_declaration name: (_) @name) @method

(function_call_expression function: [(name) (qualified_name)] @callee)
(member_call_expression name: (name) @call)
(nullsafe_member_call_expression name: (name) @call)
(scoped_call_expression name: (name) @call)
(object_creation_expression [(name) (qualified_name)] @callee)
(namespace_use_clause . (_) @import)
(require_expression (string) @import)
(require_once_expression (string) @import)
(comment) @leading
