(class_interface . (identifier) @name) @interface
(protocol_declaration . (identifier) @name) @interface
(class_implementation . (identifier) @name) @class
(method_definition (method_type) . (identifier) @name) @method

(message_expression receiver: (_) . method: (identifier) @call)
