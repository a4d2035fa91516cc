<w:numbering {namespaces}>{content}</w:numbering>
