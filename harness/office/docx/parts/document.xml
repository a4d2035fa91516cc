<w:document {namespaces}><w:body>{content}</w:body></w:document>
