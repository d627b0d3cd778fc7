(rule_set (selectors) @name) @rule
(keyframes_statement (keyframes_name) @name) @rule

(import_statement (string_value) @import)
(comment) @leading
