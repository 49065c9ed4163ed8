;;; Types a line into scripts/a.sh, takes the first fix for its finding, and prints both.  -*- lexical-binding: t -*-
(require 'eglot)

(defun await (condition)
  (with-timeout (60 (error "No answer"))
    (while (not (funcall condition))
      (accept-process-output nil 0.1))))

(find-file "scripts/a.sh")
(let ((eglot-sync-connect 60))
  (call-interactively #'eglot))
(goto-char (point-max))
(insert "echo '😀é'; echo $1")
(eglot--signal-textDocument/didChange)  ; in batch mode, Emacs is never idle
(flymake-start)
(await #'flymake-diagnostics)
(let* ((found (car (flymake-diagnostics)))
       (start (flymake-diagnostic-beg found))
       (end (flymake-diagnostic-end found)))
  (princ (format "%s\n" (buffer-substring start end)))
  (eglot-execute (eglot-current-server) (car (eglot-code-actions start end))))
(princ (buffer-substring (line-beginning-position) (line-end-position)))
(set-buffer-modified-p nil)
