(class_declaration name: (_) @name) @class
(record_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @interface
(annotation_type_declaration name: (_) @name) @interface
(enum_declaration name: (_) @name) @enum
(method_declaration name: (_) @name) @method
(constructor_declaration name: (_) @name) @method

(method_invocation name: (_) @call)
(method_reference "::" (identifier) @call)
(object_creation_expression type: (_) @callee)
(import_declaration (scoped_identifier) @import)
[(line_comment) (block_comment)] @leading
